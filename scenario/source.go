package scenario

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// source is the text of one file, as reached through one chain of includes.
type source struct {
	path       string
	lines      []string
	includedAt *Pos
	mended     map[int]bool // lines that YAML got in corrected form
}

// at returns the position of the bytes start to end of a line.
func (s *source) at(line, start, end int) Pos {
	text := s.lines[line-1]
	return Pos{s.path, line, utf8.RuneCountInString(text[:start]) + 1, utf8.RuneCountInString(text[start:end]), s}
}

// wholeLine returns the position of a line without its indentation.
func (s *source) wholeLine(line int) Pos {
	line = max(1, min(line, len(s.lines)))
	text := strings.TrimRight(s.lines[line-1], " \t")
	return s.at(line, indentation(text), len(text))
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// ReadText reads a file as Load does. The error is Problems.
func ReadText(path string) ([]byte, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, Problems{Pos{File: path}.Problemf("this file %s", sentence(err))}
	}
	return data, nil
}

// readFile reads one byte more than MaxFileSize at most. Its error completes
// a sentence about the file.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("does not exist. Check the spelling of its path")
	case err == nil && !info.Mode().IsRegular():
		return nil, errors.New("is a folder or a device. Name a .yaml file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	return data, nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// newSource turns bytes into lines, or reports why it cannot and returns nil.
func (r *report) newSource(path string, data []byte, includedAt *Pos) *source {
	s := &source{path: path, includedAt: includedAt}
	start := Pos{File: path, Line: 1, Column: 1, source: s}
	if len(data) > MaxFileSize {
		r.addf(start, `the file is larger than the limit of %d MB. Keep long texts in files of their own, and name those with "from".`, MaxFileSize>>20)
		return nil
	}
	data, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), data)
	if err != nil {
		r.addf(start, "the file cannot be read as text. Save it as UTF-8.")
		return nil
	}
	s.lines = strings.Split(lineEnds.Replace(string(data)), "\n")
	failures := r.failures
	for i, line := range s.lines {
		for at, char := range line {
			if char >= ' ' && char <= '~' || char == '\t' {
				continue
			}
			_, size := utf8.DecodeRuneInString(line[at:])
			if char == 0 || char == utf8.RuneError && size == 1 {
				r.addf(s.at(i+1, at, at+size), "the file is not saved as UTF-8, so this character cannot be read. Save it again with the encoding UTF-8.")
				return nil
			}
			// YAML refuses these, or takes them for line breaks.
			if unicode.In(char, unicode.Cc, unicode.Zl, unicode.Zp) || char == 0xfeff || char == 0xfffe || char == 0xffff {
				r.addf(s.at(i+1, at, at+size), `there is an invisible control character here. Delete it or, if you mean it, write \u%04x inside double quotes.`, char)
				break
			}
		}
	}
	if r.failures > failures {
		return nil
	}
	return s
}
