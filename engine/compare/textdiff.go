package compare

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"drive/engine/terminal"
)

const (
	maxRowChanges = 12
	noRow         = -1
)

// rowChange pairs a row of the expected screen with one of the actual screen.
// Either is noRow for a row that only the other screen has.
type rowChange struct{ expected, actual int }

// textDiff describes changes of size and text. It is empty if there are none.
func textDiff(expected, actual *terminal.Screen) []string {
	var lines []string
	if expected.Size != actual.Size {
		lines = append(lines, fmt.Sprintf("The screen was %s, and is now %s.", sizeInWords(expected.Size), sizeInWords(actual.Size)))
	}
	changes := changesInPlace(expected, actual)
	if len(changes) == 0 {
		return lines
	}
	if moved := changesWithMoves(expected, actual); len(moved) < len(changes) {
		changes = moved
		lines = append(lines, "Rows came or went, which moved others. Rows that only moved are not shown.")
	}
	for i, change := range changes {
		if i == maxRowChanges {
			return append(lines, andMore(len(changes)-i, "changed row"))
		}
		lines = append(lines, change.describe(expected, actual)...)
	}
	return lines
}

func sizeInWords(size terminal.Size) string {
	return fmt.Sprintf("%d %s by %d %s", size.Cols, plural("column", size.Cols), size.Rows, plural("row", size.Rows))
}

func changesInPlace(expected, actual *terminal.Screen) []rowChange {
	var changes []rowChange
	for y := range max(len(expected.Rows), len(actual.Rows)) {
		switch {
		case y >= len(expected.Rows):
			changes = append(changes, rowChange{noRow, y})
		case y >= len(actual.Rows):
			changes = append(changes, rowChange{y, noRow})
		case expected.Rows[y].String() != actual.Rows[y].String():
			changes = append(changes, rowChange{y, y})
		}
	}
	return changes
}

func changesWithMoves(expected, actual *terminal.Screen) []rowChange {
	before := expected.String() + "\n"
	var changes []rowChange
	shift := 0
	for _, edit := range udiff.Lines(before, actual.String()+"\n") {
		y := strings.Count(before[:edit.Start], "\n")
		removed, added := strings.Count(before[edit.Start:edit.End], "\n"), strings.Count(edit.New, "\n")
		for i := range max(removed, added) {
			change := rowChange{y + i, y + shift + i}
			if i >= removed {
				change.expected = noRow
			} else if i >= added {
				change.actual = noRow
			}
			changes = append(changes, change)
		}
		shift += added - removed
	}
	return changes
}

func (c rowChange) describe(expected, actual *terminal.Screen) []string {
	switch {
	case c.expected == noRow:
		return lonelyRow(c.actual, "is new", "actual", actual)
	case c.actual == noRow:
		return lonelyRow(c.expected, "is gone", "expected", expected)
	}
	heading := fmt.Sprintf("row %d:", c.actual+1)
	if c.expected != c.actual {
		heading = fmt.Sprintf("row %d (was row %d):", c.actual+1, c.expected+1)
	}
	was, now := expected.Rows[c.expected], actual.Rows[c.actual]
	return []string{heading, quoteRow("expected", was.String()), quoteRow("actual", now.String()), quoteRow("", carets(was, now))}
}

func lonelyRow(y int, verb, side string, s *terminal.Screen) []string {
	if text := s.Rows[y].String(); text != "" {
		return []string{fmt.Sprintf("row %d %s:", y+1, verb), quoteRow(side, text)}
	}
	return []string{fmt.Sprintf("row %d %s (an empty row)", y+1, verb)}
}

func quoteRow(side, text string) string { return fmt.Sprintf("  %-8s %s%s", side, margin, text) }

// carets marks the columns whose text differs, and lone columns that agree between them.
func carets(was, now terminal.Row) string {
	cols := max(len(was), len(now))
	was, now = visibleRow(was, cols), visibleRow(now, cols)
	marks := make([]byte, cols)
	for x := range marks {
		marks[x] = ' '
		if was[x].Text != now[x].Text || x > 0 && now[x].Width == 0 && marks[x-1] == '^' {
			marks[x] = '^'
			if x >= 2 && marks[x-2] == '^' {
				marks[x-1] = '^'
			}
		}
	}
	return strings.TrimRight(string(marks), " ")
}
