package compare

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"drive/engine/terminal"
)

// The words of a screen's golden, which looks like this:
//
//	drive screen 1, 20x3, light
//	│  Allow once
//	│
//	│
//
//	background
//	row 1: 1-2 #0a0a0a, 3-12 #f5a742, 13-20 #0a0a0a
//	rows 2-3: 1-20 #0a0a0a
//
//	text
//	row 1: 3-12 #eeeeee bold
//
// Rows and columns count from 1, and default styles are left out. A rare row
// whose text alone does not give its cells has a line in a "cells" section, with
// each cell as code points/width.
const (
	formatName        = "drive screen"
	formatVersion     = 1
	lightNote         = "light"
	textOnlyNote      = "text only"
	margin            = "│"
	cellsSection      = "cells"
	backgroundSection = "background"
	textSection       = "text"
	separator         = ", "
)

// attrNames leaves out Hidden, because hidden text is saved as blanks.
var attrNames = []struct {
	attr terminal.Attr
	name string
}{
	{terminal.Bold, "bold"},
	{terminal.Dim, "dim"},
	{terminal.Italic, "italic"},
	{terminal.Underline, "underlined"},
	{terminal.Blink, "blinking"},
	{terminal.Inverse, "inverse"},
	{terminal.Strike, "struck"},
}

// EncodeScreen gives a screen's golden: its text and, with colors, its styles.
// What cannot be seen is left out, as is the cursor.
func EncodeScreen(s *terminal.Screen, colors bool) []byte {
	s = visible(s)
	out := fmt.Appendf(nil, "%s %d%s%s", formatName, formatVersion, separator, s.Size)
	if s.Theme == terminal.Light {
		out = append(out, separator+lightNote...)
	}
	if !colors {
		out = append(out, separator+textOnlyNote...)
	}
	out = append(out, '\n')
	for _, row := range s.Rows {
		out = append(out, margin+row.String()+"\n"...)
	}
	out = appendSection(out, cellsSection, s, irregularCells)
	if colors {
		out = appendSection(out, backgroundSection, s, backgroundRuns)
		out = appendSection(out, textSection, s, textRuns)
	}
	return out
}

// appendSection adds a line for each row that has entries. Equal neighbours share one.
func appendSection(out []byte, name string, s *terminal.Screen, entries func(terminal.Row) []string) []byte {
	lines := findRuns(len(s.Rows), func(y int) (string, bool) {
		return strings.Join(entries(s.Rows[y]), separator), true
	})
	if len(lines) > 0 {
		out = append(out, "\n"+name+"\n"...)
	}
	for _, line := range lines {
		out = fmt.Appendf(out, "%s: %s\n", line.named("row"), line.value)
	}
	return out
}

func irregularCells(row terminal.Row) []string {
	regular := true
	for x, cell := range visibleRow(cellsOf(row.String(), terminal.Style{}), len(row)) {
		regular = regular && cell.Text == row[x].Text
	}
	if regular {
		return nil
	}
	var entries []string
	for _, cell := range row {
		if cell.Width > 0 {
			entries = append(entries, fmt.Sprintf("%d/%d", utf8.RuneCountInString(cell.Text), cell.Width))
		}
	}
	return entries
}

func backgroundRuns(row terminal.Row) []string {
	var entries []string
	for _, run := range findRuns(len(row), func(x int) (terminal.Color, bool) { return row[x].Style.BG, true }) {
		entries = append(entries, fmt.Sprintf("%s %s", run.span, run.value))
	}
	return entries
}

// textRuns carries a run over plain blanks, so that a sentence is one entry.
func textRuns(row terminal.Row) []string {
	var entries []string
	var previous terminal.Style
	for _, run := range findRuns(len(row), func(x int) (terminal.Style, bool) {
		counts := showsForeground(row[x]) || previous.Attrs&showsOnBlank != 0
		previous = terminal.Style{FG: row[x].Style.FG, Attrs: row[x].Style.Attrs}
		return previous, counts
	}) {
		words := []string{run.String(), run.value.FG.String()}
		for _, known := range attrNames {
			if run.value.Attrs&known.attr != 0 {
				words = append(words, known.name)
			}
		}
		entries = append(entries, strings.Join(words, " "))
	}
	return entries
}
