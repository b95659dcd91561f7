package find

import (
	"slices"

	"drive/engine/terminal"
)

// Overwrite replaces each occurrence of text cell by cell, wrapped or not, with
// the ASCII characters of cover, which is repeated as needed.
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
		for i, at := range match {
			row := changed.Rows[at.Y]
			for x, end := at.X, min(at.X+row[at.X].Width, len(row)); x < end; x++ {
				row[x].Text, row[x].Width = string(cover[i%len(cover)]), 1
			}
		}
	}
	return &changed
}
