package render

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"drive/engine/terminal"
)

// attrCodes are the SGR codes of terminal.Attr, from its lowest bit.
var attrCodes = [...]int{1, 2, 3, 4, 5, 7, 8, 9}

// ANSI is the output that turns a terminal that shows before into one that shows after.
// If before is nil or of another size, it starts from a cleared terminal. It holds nothing
// but what can be seen: no query, no title and no hidden text.
func ANSI(before, after *terminal.Screen) []byte {
	var p painter
	if before == nil || before.Size != after.Size {
		p.out = []byte(ansi.ResetStyle + ansi.EraseEntireScreen)
		before = terminal.NewEmulator(after.Size, after.Theme, nil).Screen()
		before.Cursor.Visible = !after.Cursor.Visible
	}
	for y, row := range after.Rows {
		if old := before.Rows[y]; !SameRow(old, row) {
			p.row(old, row, y)
		}
	}
	if p.pen != (terminal.Style{}) {
		p.out = append(p.out, ansi.ResetStyle...)
	}
	if len(p.out) > 0 || before.Cursor != after.Cursor {
		p.moveTo(after.Cursor.X, after.Cursor.Y)
	}
	if visible := after.Cursor.Visible; visible != before.Cursor.Visible {
		p.out = append(p.out, map[bool]string{true: ansi.ShowCursor, false: ansi.HideCursor}[visible]...)
	}
	return p.out
}

// SameRow reports whether two rows are equal, at once if screens share them.
func SameRow(a, b terminal.Row) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.Equal(a, b))
}

// Blank reports whether a screen has no text.
func Blank(s *terminal.Screen) bool {
	return !slices.ContainsFunc(s.Rows, func(row terminal.Row) bool { return row.String() != "" })
}

type painter struct {
	out []byte
	pen terminal.Style
}

func (p *painter) moveTo(x, y int) { p.out = fmt.Appendf(p.out, "\x1b[%d;%dH", y+1, x+1) }

// row repaints from the first cell that differs to the last.
func (p *painter) row(old, row terminal.Row, y int) {
	first, last := 0, len(row)-1
	for old[first] == row[first] {
		first++
	}
	for old[last] == row[last] {
		last--
	}
	if first > 0 && row[first].Width == 0 {
		first--
	}
	placed := false
	for x := first; x <= last; x++ {
		cell := row[x]
		if cell.Width == 0 {
			continue
		}
		// Terminals measure and join the other clusters each in its own way.
		plain := cell.Width == 1 && utf8.RuneCountInString(cell.Text) == 1 && len(cell.Text) < utf8.UTFMax
		if !placed || !plain {
			p.moveTo(x, y)
		}
		placed = plain
		p.use(cell.Style)
		if cell.Style.Attrs&terminal.Hidden != 0 {
			cell.Text = "  "[:cell.Width]
		}
		p.out = append(p.out, cell.Text...)
	}
}

func (p *painter) use(style terminal.Style) {
	if style == p.pen {
		return
	}
	p.pen, p.out = style, append(p.out, "\x1b[0"...)
	for bit, code := range attrCodes {
		if style.Attrs&(1<<bit) != 0 {
			p.out = fmt.Appendf(p.out, ";%d", code)
		}
	}
	for i, c := range [...]terminal.Color{style.FG, style.BG} {
		if code := 38 + 10*i; c == terminal.Palette(uint8(c)) {
			p.out = fmt.Appendf(p.out, ";%d;5;%d", code, uint8(c))
		} else if c != 0 {
			p.out = fmt.Appendf(p.out, ";%d;2;%d;%d;%d", code, uint8(c>>16), uint8(c>>8), uint8(c))
		}
	}
	p.out = append(p.out, 'm')
}
