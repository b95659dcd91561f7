package compare

import (
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"drive/engine/terminal"
)

// maxSide bounds the memory that a golden's first line can ask for.
const maxSide = 1000

var (
	versionPattern = regexp.MustCompile(`^` + formatName + ` (\d+)`)
	headerPattern  = regexp.MustCompile(fmt.Sprintf(`^%s %d, (\d+)x(\d+)(, %s)?(, %s)?$`, formatName, formatVersion, lightNote, textOnlyNote))
	sectionPattern = regexp.MustCompile(`^rows? ([\d-]+): (.+)$`)
	palettePattern = regexp.MustCompile(`^ansi\((\d+)\)$`)

	// sections are in the order in which a golden has them.
	sections = []section{{cellsSection, applyCells}, {backgroundSection, applyBackground}, {textSection, applyText}}
)

// section is a part of a golden that follows the rows. Its apply reports whether
// a line's entries make sense, and changes row, whose text is given, to fit them.
type section struct {
	name  string
	apply func(row terminal.Row, text string, entries []string) bool
}

// DecodeScreen reads what EncodeScreen wrote, with any line ending or byte order mark.
func DecodeScreen(golden []byte) (*terminal.Screen, error) {
	s, _, err := decodeScreen(golden)
	return s, err
}

func decodeScreen(golden []byte) (s *terminal.Screen, colors bool, err error) {
	text, err := goldenText(golden)
	if err != nil {
		return nil, false, err
	}
	lines := strings.Split(strings.TrimRight(text, " \n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	if s, colors, err = decodeHeader(lines[0]); err != nil {
		return nil, false, err
	}
	var texts []string
	for y := range s.Size.Rows {
		if y+1 >= len(lines) || !strings.HasPrefix(lines[y+1], margin) {
			return nil, false, fmt.Errorf("line %d should start with %s, since the screen has %d rows", y+2, margin, s.Size.Rows)
		}
		texts = append(texts, printable(strings.TrimPrefix(lines[y+1], margin)))
		s.Rows = append(s.Rows, visibleRow(cellsOf(texts[y], terminal.Style{}), s.Size.Cols))
	}
	if err := decodeSections(s, texts, lines); err != nil {
		return nil, false, err
	}
	s = visible(s)
	for y, row := range s.Rows {
		if row.String() != texts[y] {
			return nil, false, fmt.Errorf("line %d is wider than the screen's %d columns", y+2, s.Size.Cols)
		}
	}
	return s, colors, nil
}

func decodeHeader(line string) (s *terminal.Screen, colors bool, err error) {
	if found := versionPattern.FindStringSubmatch(line); found != nil && number(found[1]) > formatVersion {
		return nil, false, &newerFormatError{number(found[1])}
	}
	found := headerPattern.FindStringSubmatch(line)
	if found == nil {
		return nil, false, errors.New(`its first line should look like "drive screen 1, 100x30"`)
	}
	s = &terminal.Screen{Size: terminal.Size{Cols: number(found[1]), Rows: number(found[2])}}
	if min(s.Size.Cols, s.Size.Rows) < 1 || max(s.Size.Cols, s.Size.Rows) > maxSide {
		return nil, false, fmt.Errorf("its size is %s, but a screen has from 1 to %d columns and rows", s.Size, maxSide)
	}
	if found[3] != "" {
		s.Theme = terminal.Light
	}
	return s, found[4] == "", nil
}

type newerFormatError struct{ version int }

func (e *newerFormatError) Error() string {
	return fmt.Sprintf("a newer drive wrote it, in format %d, and this one reads format %d", e.version, formatVersion)
}

// number reads digits. Too many of them give the largest int.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// decodeSections insists on rising order, so that no file makes it visit a cell
// more than once for each section.
func decodeSections(s *terminal.Screen, texts, lines []string) error {
	current, nextRow := -1, 0
	for i := 1 + len(texts); i < len(lines); i++ {
		if lines[i] == "" {
			continue
		}
		if named := slices.IndexFunc(sections, func(s section) bool { return s.name == lines[i] }); named > current {
			current, nextRow = named, 0
			continue
		}
		if strings.HasPrefix(lines[i], margin) {
			return fmt.Errorf("line %d is one row too many, since the screen has %d rows", i+1, len(texts))
		}
		found := sectionPattern.FindStringSubmatch(lines[i])
		ok := found != nil && current >= 0
		if ok {
			var rows span
			rows, ok = parseSpan(found[1], span{nextRow, len(texts)})
			entries := strings.Split(found[2], separator)
			for y := rows.start; ok && y < rows.end; y++ {
				ok = sections[current].apply(s.Rows[y], texts[y], entries)
			}
			nextRow = rows.end
		}
		if !ok {
			return fmt.Errorf("line %d does not describe the colours or styles of this screen", i+1)
		}
	}
	return nil
}

func applyCells(row terminal.Row, text string, entries []string) bool {
	rest := []rune(text + strings.Repeat(" ", len(row)))
	var cells terminal.Row
	for _, entry := range entries {
		count, width, _ := strings.Cut(entry, "/")
		n := number(count)
		if n < 1 || n > len(rest) || width != "1" && width != "2" {
			return false
		}
		cells, rest = appendCell(cells, string(rest[:n]), number(width), terminal.Style{}), rest[n:]
	}
	copy(row, cells)
	return len(cells) == len(row)
}

func applyBackground(row terminal.Row, _ string, entries []string) bool {
	return applyRuns(row, entries, func(style *terminal.Style, color terminal.Color, _ terminal.Attr) {
		style.BG = color
	})
}

func applyText(row terminal.Row, _ string, entries []string) bool {
	return applyRuns(row, entries, func(style *terminal.Style, color terminal.Color, attrs terminal.Attr) {
		style.FG, style.Attrs = color, attrs
	})
}

// applyRuns reads entries such as "3-12 #eeeeee bold".
func applyRuns(row terminal.Row, entries []string, paint func(*terminal.Style, terminal.Color, terminal.Attr)) bool {
	next := 0
	for _, entry := range entries {
		words := strings.Split(entry, " ")
		if len(words) < 2 {
			return false
		}
		columns, columnsOK := parseSpan(words[0], span{next, len(row)})
		color, colorOK := parseColor(words[1])
		attrs, attrsOK := parseAttrs(words[2:])
		if !columnsOK || !colorOK || !attrsOK {
			return false
		}
		for x := columns.start; x < columns.end; x++ {
			paint(&row[x].Style, color, attrs)
		}
		next = columns.end
	}
	return true
}

func parseColor(word string) (terminal.Color, bool) {
	if digits, isRGB := strings.CutPrefix(word, "#"); isRGB {
		rgb, err := hex.DecodeString(digits)
		if err != nil || len(rgb) != 3 {
			return 0, false
		}
		return terminal.RGB(rgb[0], rgb[1], rgb[2]), true
	}
	if found := palettePattern.FindStringSubmatch(word); found != nil {
		n, err := strconv.ParseUint(found[1], 10, 8)
		return terminal.Palette(uint8(n)), err == nil
	}
	return 0, word == terminal.Color(0).String()
}

// parseAttrs reads names in the order of attrNames.
func parseAttrs(words []string) (terminal.Attr, bool) {
	var attrs terminal.Attr
	for _, known := range attrNames {
		if len(words) > 0 && words[0] == known.name {
			attrs, words = attrs|known.attr, words[1:]
		}
	}
	return attrs, len(words) == 0
}
