package find

import (
	"image"
	"regexp"
	"slices"

	"drive/engine/terminal"
)

// Regexp lists the matches of a pattern in each line of each pane. If there are
// none it joins the lines by spaces, first into paragraphs and then into whole
// panes. A match of nothing but blanks does not count.
func Regexp(s *terminal.Screen, pattern *regexp.Regexp) []Match {
	lines := readLines(s)
	matches := matchAll(lines, pattern)
	if matches == nil {
		matches = matchAll(join(lines, 1), pattern)
	}
	if matches == nil {
		matches = matchAll(join(lines, len(s.Rows)), pattern)
	}
	return matches
}

func matchAll(lines []line, pattern *regexp.Regexp) (matches []Match) {
	for _, l := range lines {
		matches = append(matches, l.matches(pattern)...)
	}
	return matches
}

// line is text, and the cell that each of its bytes came from.
type line struct {
	text  []byte
	cells []image.Point
	// pane is the first column of its pane, or 0 if only a margin lies left of that.
	pane int
}

// readLines gives the text of each row, pane by pane, without margins and a message's bar.
func readLines(s *terminal.Screen) []line {
	var lines []line
	for y, row := range s.Rows {
		left := 0
		for _, right := range append(paneEdges(s, y), len(row)) {
			if l := readLine(row, y, left, right); l.text != nil {
				lines = append(lines, l)
			}
			left = right
		}
	}
	return lines
}

func readLine(row terminal.Row, y, left, right int) (l line) {
	if left > widestMargin {
		l.pane = left
	}
	for left < right && (blank(row[left]) || row[left].Text == "┃") {
		left++
	}
	for left < right && blank(row[right-1]) {
		right--
	}
	l.text, l.cells = slices.Grow(l.text, right-left), slices.Grow(l.cells, right-left)
	for x := left; x < right; x++ {
		l.text = append(l.text, shown(row[x])...)
		for len(l.cells) < len(l.text) {
			l.cells = append(l.cells, image.Pt(x, y))
		}
	}
	return l
}

// join puts together the lines of a pane that are at most so many rows apart.
func join(lines []line, apart int) []line {
	var joined []line
	newest := map[int]int{}
	for _, next := range lines {
		if i, ok := newest[next.pane]; ok {
			if l := &joined[i]; next.cells[0].Y-l.cells[len(l.cells)-1].Y <= apart {
				l.text = append(append(l.text, ' '), next.text...)
				l.cells = append(append(l.cells, image.Point{}), next.cells...)
				continue
			}
		}
		newest[next.pane] = len(joined)
		joined = append(joined, line{slices.Clip(next.text), slices.Clip(next.cells), next.pane})
	}
	return joined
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
