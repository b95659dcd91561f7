package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Pos is a place in a file. Line and Column count from 1, in characters; both
// are 0 for the file as a whole.
type Pos struct {
	File         string
	Line, Column int

	width  int // in characters
	source *source
}

// String returns file:line:column.
func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// IncludedFrom returns the include steps that led to p's file, nearest first.
func (p Pos) IncludedFrom() []Pos {
	var chain []Pos
	for p.source != nil && p.source.includedAt != nil {
		p = *p.source.includedAt
		chain = append(chain, p)
	}
	return chain
}

// Problemf returns a problem at p.
func (p Pos) Problemf(format string, args ...any) *Problem {
	return &Problem{Pos: p, Message: fmt.Sprintf(format, args...)}
}

// split returns p's line before, at and after p.
func (p Pos) split() (before, at, after string) {
	if p.source == nil || p.Line < 1 || p.Line > len(p.source.lines) {
		return "", "", ""
	}
	line := p.source.lines[p.Line-1]
	start := byteOffset(line, p.Column-1)
	end := start + byteOffset(line[start:], p.width)
	return line[:start], line[start:end], line[end:]
}

func byteOffset(text string, characters int) int {
	for i := range text {
		if characters <= 0 {
			return i
		}
		characters--
	}
	return len(text)
}

// Problem is one mistake. The first line of Message stands after the position,
// and the others below the excerpt.
type Problem struct {
	Pos     Pos
	Message string
}

// Error returns the position, the message, the line and the carets under it.
func (p *Problem) Error() string {
	first, rest, more := strings.Cut(p.Message, "\n")
	if place := p.Pos.String(); place != "" {
		first = place + ": " + first
	}
	lines := []string{first}
	if before, at, after := p.Pos.split(); before+at+after != "" {
		const context = 120
		if extra := utf8.RuneCountInString(before) - context; extra > 0 {
			before = "…" + before[byteOffset(before, extra):]
		}
		before, at = harmless(before), harmless(shorten(at, context))
		number := fmt.Sprintf("%4d", p.Pos.Line)
		lines = append(lines,
			number+" | "+before+at+shorten(after, context),
			strings.Repeat(" ", len(number))+" | "+strings.Repeat(" ", uniseg.StringWidth(before))+
				strings.Repeat("^", max(1, uniseg.StringWidth(at))))
	}
	if more {
		lines = append(lines, strings.Split(rest, "\n")...)
	}
	for _, from := range p.Pos.IncludedFrom() {
		lines = append(lines, "included from "+from.String())
	}
	for i, line := range lines {
		lines[i] = harmless(line)
	}
	return strings.Join(lines, "\n")
}

// harmless replaces what a terminal would obey by one visible cell.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return '→'
		case r < ' ':
			return '␀' + r
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			return utf8.RuneError
		}
		return r
	}, text)
}

func shorten(text string, characters int) string {
	if end := byteOffset(text, characters); end < len(text) {
		return text[:end] + "…"
	}
	return text
}

// Problems is all the mistakes of a file.
type Problems []*Problem

// Error returns the excerpts with an empty line between them.
func (ps Problems) Error() string {
	texts := make([]string, len(ps))
	for i, p := range ps {
		texts[i] = p.Error()
	}
	return strings.Join(texts, "\n\n")
}

// Unwrap lets errors.As find the first *Problem.
func (ps Problems) Unwrap() []error {
	errs := make([]error, len(ps))
	for i, p := range ps {
		errs[i] = p
	}
	return errs
}

// Sorted returns the problems in reading order, each once. Those of an included
// file stand where it is included.
func (ps Problems) Sorted() Problems {
	path := func(p *Problem) []Pos {
		chain := p.Pos.IncludedFrom()
		slices.Reverse(chain)
		return append(chain, p.Pos)
	}
	sorted := slices.Clone(ps)
	slices.SortStableFunc(sorted, func(a, b *Problem) int {
		return slices.CompareFunc(path(a), path(b), func(a, b Pos) int {
			return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
		})
	})
	seen := map[string]bool{}
	return slices.DeleteFunc(sorted, func(p *Problem) bool {
		key := p.Pos.String() + p.Message
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// At makes an error of a Validate method point at one key of the struct.
func At(key string, err error) error {
	if err == nil {
		return nil
	}
	return &keyError{key, err}
}

type keyError struct {
	key string
	err error
}

func (e *keyError) Error() string { return e.err.Error() }
func (e *keyError) Unwrap() error { return e.err }

// listing joins words as "a, b or c".
func listing(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}
