package compare

import (
	"cmp"
	"regexp"
	"slices"

	"drive/engine/terminal"
)

// Align is the end of a phrase that stays put when the phrase's width changes.
type Align uint8

// The alignments of a masked phrase.
const (
	Left Align = iota
	Right
)

// Mask hides text that varies from run to run.
type Mask struct {
	// Pattern is matched on each row's text, without trailing spaces. If it has
	// a group named "mask", only that group is hidden.
	Pattern *regexp.Regexp
	// Label stands for the hidden text; the default is "<masked>".
	Label string
	Align Align
}

const (
	defaultLabel = "<masked>"
	// minGap is how many blanks part two phrases.
	minGap = 2
)

// Masked replaces each match with its label, in the style of the match's first
// cell, so that the result does not depend on how wide the match was. The rest
// of the phrase moves, and the gap after it (before it, for Right) takes up the
// difference. Where there is no room the label is cut short, never the text
// around it. Matches that overlap count as one.
func Masked(s *terminal.Screen, masks []Mask) *terminal.Screen {
	masked := visible(s)
	for y, row := range masked.Rows {
		if matches := findMatches(row, masks); len(matches) > 0 {
			masked.Rows[y] = maskRow(row, findPhrases(row, matches))
		}
	}
	return masked
}

// match is the columns [start, end) that a label replaces.
type match struct {
	start, end int
	label      terminal.Row
	align      Align
}

// findMatches gives a row's matches from left to right, overlapping ones joined.
func findMatches(row terminal.Row, masks []Mask) []*match {
	text := row.String()
	var columnOfByte []int
	var found []*match
	for _, mask := range masks {
		for _, bytes := range hiddenBytes(mask.Pattern, text) {
			if columnOfByte == nil {
				columnOfByte = byteColumns(row)
			}
			first, last := columnOfByte[bytes[0]], columnOfByte[bytes[1]-1]
			label := cellsOf(printable(cmp.Or(mask.Label, defaultLabel)), row[first].Style)
			found = append(found, &match{first, last + row[last].Width, label, mask.Align})
		}
	}
	slices.SortStableFunc(found, func(a, b *match) int { return a.start - b.start })
	var joined []*match
	for _, m := range found {
		if n := len(joined); n > 0 && m.start < joined[n-1].end {
			joined[n-1].end = max(joined[n-1].end, m.end)
			joined[n-1].align = max(joined[n-1].align, m.align)
		} else {
			joined = append(joined, m)
		}
	}
	return joined
}

// byteColumns gives the column of each byte of a row's text.
func byteColumns(row terminal.Row) (columns []int) {
	for x, cell := range row {
		for range len(cell.Text) {
			columns = append(columns, x)
		}
	}
	return columns
}

// hiddenBytes gives the ranges of text that a pattern hides, none of them empty.
func hiddenBytes(pattern *regexp.Regexp, text string) [][2]int {
	whole := pattern.SubexpIndex("mask") < 0
	var ranges [][2]int
	for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
		for group, name := range pattern.SubexpNames() {
			if (name == "mask" || whole && group == 0) && at[2*group] < at[2*group+1] {
				ranges = append(ranges, [2]int{at[2*group], at[2*group+1]})
			}
		}
	}
	return ranges
}

// phrase is the columns [start, end) between two gaps.
type phrase struct {
	start, end int
	matches    []*match
}

func (p phrase) isRight() bool {
	return slices.ContainsFunc(p.matches, func(m *match) bool { return m.align == Right })
}

// labelled is the phrase's cells with labels in place of matches.
func (p phrase) labelled(row terminal.Row) terminal.Row {
	var cells terminal.Row
	x := p.start
	for _, m := range p.matches {
		cells = append(append(cells, row[x:m.start]...), m.label...)
		x = m.end
	}
	return append(cells, row[x:p.end]...)
}

func findPhrases(row terminal.Row, matches []*match) []phrase {
	var phrases []phrase
	for x := 0; x < len(row); {
		startsMatch := len(matches) > 0 && matches[0].start == x
		if !startsMatch && row[x].Text == " " {
			x++
			continue
		}
		if n := len(phrases); n == 0 || x-phrases[n-1].end >= minGap {
			phrases = append(phrases, phrase{start: x})
		}
		current := &phrases[len(phrases)-1]
		x++
		if startsMatch {
			current.matches = append(current.matches, matches[0])
			x, matches = matches[0].end, matches[1:]
		}
		current.end = x
	}
	return phrases
}

func maskRow(row terminal.Row, phrases []phrase) terminal.Row {
	masked := slices.Clone(row)
	for i := 0; i < len(phrases); i++ {
		if len(phrases[i].matches) == 0 {
			continue
		}
		// The room is measured between edges that no match's width can move. A Left
		// phrase and a Right one after it grow into the same gap, so they share it.
		first := i
		if !phrases[i].isRight() && i+1 < len(phrases) && phrases[i+1].isRight() {
			i++
		}
		from, to := 0, len(row)
		if !phrases[first].isRight() {
			from = phrases[first].start
		} else if first > 0 {
			from = phrases[first-1].end + minGap
		}
		if phrases[i].isRight() {
			to = phrases[i].end
		} else if i+1 < len(phrases) {
			to = phrases[i+1].start - minGap
		}
		sharing := phrases[first : i+1]
		shortenLabels(row, sharing, to-from-minGap*(len(sharing)-1))
		for _, p := range sharing {
			erase(masked, row, p)
		}
		for _, p := range sharing {
			cells := p.labelled(row)
			if p.isRight() {
				copy(masked[p.end-len(cells):], cells)
			} else {
				copy(masked[p.start:], cells)
			}
		}
	}
	return visibleRow(masked, len(masked))
}

// shortenLabels trims the longest labels until the phrases fit in room columns.
func shortenLabels(row terminal.Row, phrases []phrase, room int) {
	var matches []*match
	for _, p := range phrases {
		matches = append(matches, p.matches...)
		room -= len(p.labelled(row))
	}
	for room < 0 {
		longest := slices.MaxFunc(matches, func(a, b *match) int { return len(a.label) - len(b.label) })
		cut := 1
		if longest.label[len(longest.label)-1].Width == 0 {
			cut = 2
		}
		longest.label = longest.label[:len(longest.label)-cut]
		room += cut
	}
}

// erase paints over a phrase with the background of the gap at its loose end.
func erase(masked, row terminal.Row, p phrase) {
	gap := min(p.end, len(row)-1)
	if p.isRight() {
		gap = max(p.start-1, 0)
	}
	for x := p.start; x < p.end; x++ {
		masked[x] = blank(row[gap].Style.BG)
	}
}
