package render

import (
	"image"
	"image/color"
	"image/draw"

	"drive/engine/terminal"
)

const (
	// veilAlpha is how far unchanged cells fade into the terminal's background.
	veilAlpha  = 0xb0
	tintAlpha  = 0x48
	frameWidth = 2
)

var highlight = color.RGBA{R: 0xff, G: 0x20, B: 0x60, A: 0xff}

// Difference draws the actual screen faded, with the cells that look different
// from the expected screen tinted and framed. It is large enough for both screens,
// and a cell that only one of them has counts as changed.
func (r *Renderer) Difference(expected, actual *terminal.Screen) *image.RGBA {
	cols, rows := max(expected.Size.Cols, actual.Size.Cols), max(expected.Size.Rows, actual.Size.Rows)
	img := image.NewRGBA(pixels(0, 0, cols, rows))
	_, background := actual.Theme.Colors(terminal.Style{})
	fill(img, img.Rect, background)
	for y := range actual.Rows {
		r.DrawRow(img, actual, y)
	}
	changed := func(x, y int) bool {
		was, wasThere := lookAt(expected, x, y)
		now, isThere := lookAt(actual, x, y)
		return was != now || wasThere != isThere
	}
	veil, tint := translucent(background, veilAlpha), translucent(highlight, tintAlpha)
	for y := range rows {
		for x := range cols {
			cell := pixels(x, y, 1, 1)
			if !changed(x, y) {
				draw.Draw(img, cell, veil, image.Point{}, draw.Over)
				continue
			}
			draw.Draw(img, cell, tint, image.Point{}, draw.Over)
			for _, side := range []image.Point{{0, -1}, {1, 0}, {0, 1}, {-1, 0}} {
				if !changed(x+side.X, y+side.Y) {
					inward := image.Pt(side.X*(CellWidth-frameWidth), side.Y*(CellHeight-frameWidth))
					fill(img, cell.Intersect(cell.Add(inward)), highlight)
				}
			}
		}
	}
	return img
}

// lookAt gives both halves of a wide character the same look.
func lookAt(s *terminal.Screen, x, y int) (l look, onScreen bool) {
	if y < 0 || y >= len(s.Rows) || x < 0 || x >= len(s.Rows[y]) {
		return look{}, false
	}
	if s.Rows[y][x].Width == 0 && x > 0 {
		x--
	}
	return lookOf(s.Rows[y][x], s.Theme), true
}

func translucent(c color.RGBA, alpha uint8) image.Image {
	return image.NewUniform(color.NRGBA{R: c.R, G: c.G, B: c.B, A: alpha})
}
