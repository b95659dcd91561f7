package compare

import (
	"image"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"drive/engine/terminal"
)

// showsOnBlank holds the attributes that make a space show its foreground.
const showsOnBlank = terminal.Inverse | terminal.Underline | terminal.Strike

func blank(background terminal.Color) terminal.Cell {
	return terminal.Cell{Text: " ", Width: 1, Style: terminal.Style{BG: background}}
}

// showsForeground is false for a cell of which only the background can be seen.
func showsForeground(cell terminal.Cell) bool {
	return cell.Text != " " || cell.Style.Attrs&showsOnBlank != 0
}

// visible is a screen without what cannot be seen, so that screens which look alike
// have equal cells. Each of its rows has the screen's width, and may be shared with s.
func visible(s *terminal.Screen) *terminal.Screen {
	seen := &terminal.Screen{Size: s.Size, Theme: s.Theme, Rows: make([]terminal.Row, s.Size.Rows)}
	for y := range seen.Rows {
		var row terminal.Row
		if y < len(s.Rows) {
			row = s.Rows[y]
		}
		seen.Rows[y] = visibleRow(row, s.Size.Cols)
	}
	return seen
}

func visibleRow(row terminal.Row, cols int) terminal.Row {
	if len(row) == cols && hidesNothing(row) {
		return row
	}
	seen := make(terminal.Row, 0, cols)
	for len(seen) < min(cols, len(row)) {
		cell := visibleCell(row[len(seen)], cols-len(seen))
		seen = appendCell(seen, cell.Text, cell.Width, cell.Style)
	}
	for len(seen) < cols {
		seen = append(seen, blank(0))
	}
	return seen
}

func hidesNothing(row terminal.Row) bool {
	for x := 0; x < len(row); x += row[x].Width {
		cell := row[x]
		if cell != visibleCell(cell, len(row)-x) || cell.Width == 2 && row[x+1] != (terminal.Cell{Style: cell.Style}) {
			return false
		}
	}
	return true
}

// visibleCell is what can be seen of a cell that has so many columns of room. Its width is 1 or 2.
func visibleCell(cell terminal.Cell, room int) terminal.Cell {
	if cell.Style.Attrs&terminal.Hidden != 0 {
		cell.Text = " "
		cell.Style.Attrs &= terminal.Inverse
	}
	if cell.Text == "" || cell.Text == " " || cell.Width > room {
		cell.Text, cell.Width = " ", 1
	}
	if !showsForeground(cell) {
		return blank(cell.Style.BG)
	}
	return terminal.Cell{Text: printable(cell.Text), Width: min(max(cell.Width, 1), 2), Style: cell.Style}
}

// printable replaces control characters, which would break a golden's lines or
// act on the terminal that shows a diff.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func appendCell(row terminal.Row, text string, width int, style terminal.Style) terminal.Row {
	if width < 2 {
		return append(row, terminal.Cell{Text: text, Width: 1, Style: style})
	}
	return append(row, terminal.Cell{Text: text, Width: 2, Style: style}, terminal.Cell{Style: style})
}

// cellsOf lays text out as a terminal would.
func cellsOf(text string, style terminal.Style) terminal.Row {
	row := make(terminal.Row, 0, len(text))
	for state := -1; text != ""; {
		var cluster string
		var width int
		cluster, text, width, state = uniseg.FirstGraphemeClusterInString(text, state)
		row = appendCell(row, cluster, width, style)
	}
	return row
}

// Crop is the part of a screen inside r, in zero-based cells. It is empty if r
// lies outside the screen. A wide character that an edge cuts becomes a blank.
func Crop(s *terminal.Screen, r image.Rectangle) *terminal.Screen {
	r = r.Intersect(image.Rect(0, 0, s.Size.Cols, s.Size.Rows))
	part := &terminal.Screen{Size: terminal.Size{Cols: r.Dx(), Rows: r.Dy()}, Theme: s.Theme}
	for _, row := range visible(s).Rows[r.Min.Y:r.Max.Y] {
		part.Rows = append(part.Rows, visibleRow(row[r.Min.X:r.Max.X], r.Dx()))
	}
	return part
}
