package find

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"drive/engine/terminal"
)

// widestMargin is the most columns that lie between a pane's edge and where its text wraps.
const widestMargin = 8

// shown is what can be read in a cell.
func shown(cell terminal.Cell) string {
	switch {
	case cell.Style.Attrs&terminal.Hidden != 0 && cell.Width > 0:
		return " "
	case len(cell.Text) <= 1:
		return cell.Text
	}
	return norm.NFC.String(cell.Text)
}

func blank(cell terminal.Cell) bool {
	return cell.Text == " " || cell.Style.Attrs&terminal.Hidden != 0 || strings.TrimSpace(cell.Text) == ""
}

func isBorder(cell terminal.Cell) bool { return cell.Text == "┃" || cell.Text == "│" }

// isFrame reports a border, or a piece of a scroll bar.
func isFrame(cell terminal.Cell) bool {
	return isBorder(cell) || cell.Text == "█" || cell.Text == "▀" || cell.Text == "▄"
}

// paneEdges lists the columns of a row at which a panel, such as a sidebar,
// a dialog or a user's message, begins or has just ended.
func paneEdges(s *terminal.Screen, y int) (edges []int) {
	row := s.Rows[y]
	for x := 1; x < len(row); x++ {
		if row[x].Style.BG != row[x-1].Style.BG && (panelSide(s, x, y, 1) || panelSide(s, x-1, y, -1)) {
			edges = append(edges, x)
		}
	}
	return edges
}

// panelSide reports whether a cell is in the outermost column of a panel that
// lies in the direction inward. Unlike highlighted words, a panel has a
// straight, empty side of some height, and padding at its top or bottom.
func panelSide(s *terminal.Screen, x, y, inward int) bool {
	const leastHeight = 3
	background := s.Rows[y][x].Style.BG
	padding := func(x, y int) bool {
		cell := s.Rows[y][x]
		return cell.Style.BG == background && cell.Width == 1 && (blank(cell) || isBorder(cell))
	}
	top, bottom := y, y
	for top > 0 && s.Rows[top-1][x].Style.BG == background {
		top--
	}
	for bottom+1 < len(s.Rows) && s.Rows[bottom+1][x].Style.BG == background {
		bottom++
	}
	for y := top; y <= bottom; y++ {
		if !padding(x, y) || s.Rows[y][x-inward].Style.BG == background {
			return false
		}
	}
	padded := func(y int) bool {
		for i := range widestMargin {
			if x := x + i*inward; x < 0 || x >= len(s.Rows[y]) || !padding(x, y) {
				return false
			}
		}
		return true
	}
	height := bottom - top + 1
	return height >= leastHeight && (height == len(s.Rows) || padded(top) || padded(bottom))
}
