// Package find looks for text on a screen as a person would: across the wraps of a message.
package find

import (
	"image"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"drive/engine/terminal"
)

// Match is the cells of one occurrence, blanks left out, in reading order.
type Match []image.Point

// Box is the smallest rectangle around the match.
func (m Match) Box() (box image.Rectangle) {
	for _, cell := range m {
		box = box.Union(image.Rect(cell.X, cell.Y, cell.X+1, cell.Y+1))
	}
	return box
}

// Middle is a cell of the match near its centre.
func (m Match) Middle() image.Point {
	row := m[(len(m)-1)/2].Y
	first := slices.IndexFunc(m, func(cell image.Point) bool { return cell.Y == row })
	last := first
	for last+1 < len(m) && m[last+1].Y == row {
		last++
	}
	return m[(first+last)/2]
}

// Bounds is the whole screen as a rectangle.
func Bounds(s *terminal.Screen) image.Rectangle { return image.Rect(0, 0, s.Size.Cols, s.Size.Rows) }

// Text lists the occurrences of text, in reading order and without overlap.
// Any run of white space in it stands for any other, or for a wrap.
func Text(s *terminal.Screen, text string) []Match {
	text = strings.TrimSpace(norm.NFC.String(text))
	if text == "" {
		return nil
	}
	var matches []Match
	for y, row := range s.Rows {
		for x := 0; x < len(row); x++ {
			if !blank(row[x]) && strings.HasPrefix(text, shown(row[x])) && (len(matches) == 0 || !slices.Contains(matches[len(matches)-1], image.Pt(x, y))) {
				if match := follow(s, text, image.Pt(x, y), nil); match != nil {
					matches = append(matches, match)
				}
			}
		}
	}
	return matches
}

func blank(cell terminal.Cell) bool { return strings.TrimSpace(shown(cell)) == "" }

// shown is what can be read in a cell.
func shown(cell terminal.Cell) string {
	switch {
	case cell.Style.Attrs&terminal.Hidden != 0:
		return " "
	case len(cell.Text) == 1:
		return cell.Text
	}
	return norm.NFC.String(cell.Text)
}

// follow matches text from a cell that is not blank, or gives nil.
func follow(s *terminal.Screen, text string, at image.Point, match Match) Match {
	row := s.Rows[at.Y]
	for {
		rest, ok := strings.CutPrefix(text, shown(row[at.X]))
		if !ok {
			return nil
		}
		match = append(match, at)
		if rest == "" {
			return match
		}
		text = strings.TrimLeftFunc(rest, unicode.IsSpace)
		space, end := rest[:len(rest)-len(text)], at.X+max(1, row[at.X].Width)
		next := skipBlanks(row, end)
		if phraseEnds := next == len(row) || next > end+1 || isBorder(row[next]); phraseEnds {
			for _, start := range continuations(s, image.Pt(end, at.Y), space) {
				if whole := follow(s, text, start, slices.Clip(match)); whole != nil {
					return whole
				}
			}
		}
		if next == len(row) || (space != "") != (next > end) {
			return nil
		}
		at.X = next
	}
}

func skipBlanks(row terminal.Row, x int) int {
	for x < len(row) && blank(row[x]) {
		x++
	}
	return min(x, len(row))
}

func isBorder(cell terminal.Cell) bool { return cell.Text == "┃" || cell.Text == "│" }

// wrapMargin is how far short of its pane's edge a wrapped line may end.
const wrapMargin = 8

// continuations are the cells at which a phrase that ends before end may go on
// in a later row. space is what the wanted text has between the two.
func continuations(s *terminal.Screen, end image.Point, space string) []image.Point {
	left, right := pane(s.Rows[end.Y], end.X)
	for y := end.Y + 1; y < len(s.Rows) && y <= end.Y+1+strings.Count(space, "\n"); y++ {
		row, x := s.Rows[y], left
		for x < right && (blank(row[x]) || isBorder(row[x])) {
			x++
		}
		if x >= right {
			continue
		}
		word := x
		for word < right && (row[word].Width == 0 || !blank(row[word])) {
			word++
		}
		// Two lines make one word only if it was too long for the first.
		if space != "" || end.X+word-x > right-wrapMargin {
			return []image.Point{{x, y}}
		}
		break
	}
	return nil
}

// pane is the columns around x that are not a sidebar's, or outside a dialog:
// it ends where the background of blank cells changes.
func pane(row terminal.Row, x int) (left, right int) {
	x = min(x, len(row)-1)
	foreign := func(i int) bool {
		// One blank of another colour is only a space in highlighted words.
		return i+1 < len(row) && blank(row[i]) && row[i].Width > 0 && blank(row[i+1]) && row[i].Style.BG != row[x].Style.BG && row[i+1].Style.BG != row[x].Style.BG
	}
	for left = x; left > 0 && !foreign(max(0, left-2)); {
		left--
	}
	for right = x; right < len(row) && !foreign(right); {
		right++
	}
	return left, right
}

// Regexp lists the matches of a pattern in each row or, if there are none, in
// the rows joined by spaces. A match of nothing but blanks does not count.
func Regexp(s *terminal.Screen, pattern *regexp.Regexp) []Match {
	var matches []Match
	var all line
	for y, row := range s.Rows {
		one := readRow(row, y)
		matches = append(matches, one.matches(pattern)...)
		all.join(one)
	}
	if matches == nil {
		return all.matches(pattern)
	}
	return matches
}

// line is text, and the cell that each of its bytes came from.
type line struct {
	text  []byte
	cells []image.Point
}

// readRow leaves out the margins, and the border at the left of a message.
func readRow(row terminal.Row, y int) line {
	var l line
	for x, cell := range row {
		if l.text == nil && (blank(cell) || cell.Text == "┃") {
			continue
		}
		text := shown(cell)
		l.text = append(l.text, text...)
		l.cells = append(l.cells, slices.Repeat([]image.Point{{x, y}}, len(text))...)
	}
	end := len(strings.TrimRight(string(l.text), " "))
	return line{l.text[:end], l.cells[:end]}
}

func (l *line) join(next line) {
	if len(next.text) > 0 {
		l.text = append(append(l.text, next.text...), ' ')
		l.cells = append(append(l.cells, next.cells...), image.Point{})
	}
}

func (l *line) matches(pattern *regexp.Regexp) []Match {
	var matches []Match
	for _, span := range pattern.FindAllIndex(l.text, -1) {
		var match Match
		for i := span[0]; i < span[1]; i++ {
			if l.text[i] != ' ' {
				match = append(match, l.cells[i])
			}
		}
		if match != nil {
			matches = append(matches, slices.Compact(match))
		}
	}
	return matches
}

// Cells is every cell of a box that is on the screen, blanks too.
func Cells(s *terminal.Screen, box image.Rectangle) Match {
	var match Match
	box = box.Intersect(Bounds(s))
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			match = append(match, image.Pt(x, y))
		}
	}
	return match
}
