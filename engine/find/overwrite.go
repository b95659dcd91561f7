package find

import (
	"slices"

	"drive/engine/terminal"
)

// Overwrite replaces each occurrence of text cell by cell, wrapped or not, with
// the ASCII characters of cover, which is repeated as needed. Its spaces are covered too.
func Overwrite(s *terminal.Screen, text, cover string) *terminal.Screen {
	matches := Text(s, text)
	if matches == nil {
		return s
	}
	changed := *s
	changed.Rows = make([]terminal.Row, len(s.Rows))
	for y, row := range s.Rows {
		changed.Rows[y] = slices.Clone(row)
	}
	for _, match := range matches {
		covered := 0
		for i, at := range match {
			row := changed.Rows[at.Y]
			end := min(at.X+row[at.X].Width, len(row))
			if i+1 < len(match) && match[i+1].Y == at.Y {
				end = match[i+1].X
			}
			for x := at.X; x < end; x++ {
				row[x].Text, row[x].Width = string(cover[covered%len(cover)]), 1
				covered++
			}
		}
	}
	return &changed
}
