// Package find looks for text on a screen as a person would: across the wraps of a message.
package find

import (
	"image"
	"slices"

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
