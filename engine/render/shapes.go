package render

import (
	"image"
	"image/color"
	"math"
	"unicode/utf8"
)

// shape draws the characters that must meet their neighbours exactly, which no
// font's do on this grid. It gives nil for any other.
func shape(text string) image.Image {
	r, _ := utf8.DecodeRuneInString(text)
	mask := image.NewAlpha(pixels(0, 0, 1, 1))
	switch {
	case r >= '─' && r <= '╿':
		drawBox(mask, r)
	case r >= '▀' && r <= '▟':
		drawBlock(mask, r)
	case r >= '\u2800' && r <= '⣿':
		drawBraille(mask, uint8(r))
	case r == '⬝': // OpenCode's progress bar uses it, and DejaVu lacks it.
		fill(mask, image.Rect(4, 9, 7, 12), color.Opaque)
	default:
		return nil
	}
	return mask
}

// The quarters of a cell, in reading order.
const (
	upperLeft = 1 << iota
	upperRight
	lowerLeft
	lowerRight
)

var quadrants = map[rune]int{
	'▖': lowerLeft, '▗': lowerRight, '▘': upperLeft, '▝': upperRight,
	'▀': upperLeft | upperRight, '▐': upperRight | lowerRight,
	'▚': upperLeft | lowerRight, '▞': upperRight | lowerLeft,
	'▙': ^upperRight, '▛': ^lowerRight, '▜': ^lowerLeft, '▟': ^upperLeft,
}

func drawBlock(mask *image.Alpha, r rune) {
	eighths := func(n rune, of int) int { return (int(n)*of + 4) / 8 }
	area := mask.Rect
	switch {
	case r >= '▁' && r <= '█':
		area.Min.Y = CellHeight - eighths(r-'▁'+1, CellHeight)
	case r >= '▉' && r <= '▏':
		area.Max.X = eighths('▏'-r+1, CellWidth)
	case r == '▔':
		area.Max.Y = eighths(1, CellHeight)
	case r == '▕':
		area.Min.X = CellWidth - eighths(1, CellWidth)
	case r >= '░' && r <= '▓':
		fill(mask, area, color.Alpha{A: uint8(r-'░'+1) * 0x40})
		return
	default:
		quarter := image.Rect(0, 0, CellWidth/2, CellHeight/2)
		for i := range 4 {
			if quadrants[r]&(1<<i) != 0 {
				fill(mask, quarter.Add(image.Pt(i%2*quarter.Dx(), i/2*quarter.Dy())), color.Opaque)
			}
		}
		return
	}
	fill(mask, area, color.Opaque)
}

// brailleDots gives the column and row of the dot for each bit of a code point.
var brailleDots = [8]image.Point{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}}

func drawBraille(mask *image.Alpha, bits uint8) {
	const pitchX, pitchY, diameter = CellWidth / 2, CellHeight / 4, 3
	for bit, dot := range brailleDots {
		if bits&(1<<bit) != 0 {
			stroke(mask, diameter, func(x, y float64) float64 {
				return math.Hypot(x-float64(dot.X*pitchX+pitchX/2), y-float64(dot.Y*pitchY+pitchY/2))
			})
		}
	}
}

// stroke draws a smooth line along the pixels whose distance is zero.
func stroke(mask *image.Alpha, width float64, distance func(x, y float64) float64) {
	for y := range CellHeight {
		for x := range CellWidth {
			coverage := min(1, max(0, (width+1)/2-math.Abs(distance(float64(x), float64(y)))))
			mask.SetAlpha(x, y, color.Alpha{A: max(mask.AlphaAt(x, y).A, uint8(coverage*0xff))})
		}
	}
}

// missingGlyph is the empty box that stands for a character that no font has.
func missingGlyph(cells int) *image.Alpha {
	mask := image.NewAlpha(image.Rect(1, 3, cells*CellWidth-1, baseline+2))
	fill(mask, mask.Rect, color.Opaque)
	fill(mask, mask.Rect.Inset(1), color.Transparent)
	return mask
}
