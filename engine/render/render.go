// Package render draws screens as pictures.
package render

import (
	"image"
	"image/color"
	"image/draw"
	"sync"

	"github.com/rivo/uniseg"

	"drive/engine/terminal"
)

// The size of a cell in pixels.
const (
	CellWidth  = 10
	CellHeight = 20
)

const (
	underlineY = 17
	strikeY    = 10
	// dimPercent is how much of its colour dim text keeps against the background.
	dimPercent = 55
	// maxCachedGlyphs keeps a long recording of varied text within a few megabytes.
	maxCachedGlyphs = 4096
)

// Renderer draws screens, without their cursor. It is safe for concurrent use.
type Renderer struct {
	mu     sync.Mutex
	fonts  *fontSet
	glyphs map[glyphKey]image.Image
}

// glyphKey is all that decides a glyph's shape.
type glyphKey struct {
	text         string
	cells        int
	bold, italic bool
}

// New gives a renderer that looks for each character in fontFiles, then in its own
// fonts, then in installed CJK and emoji fonts. Only fontFiles are opened at once.
func New(fontFiles []string) (*Renderer, error) {
	fonts, err := newFontSet(fontFiles)
	if err != nil {
		return nil, err
	}
	return &Renderer{fonts: fonts, glyphs: map[glyphKey]image.Image{}}, nil
}

// Image draws a whole screen.
func (r *Renderer) Image(s *terminal.Screen) *image.RGBA {
	img := image.NewRGBA(pixels(0, 0, s.Size.Cols, s.Size.Rows))
	for y := range s.Rows {
		r.DrawRow(img, s, y)
	}
	return img
}

// DrawRow repaints row y of a screen whose top left corner is dst's point (0, 0).
// It touches no pixel outside that row.
func (r *Renderer) DrawRow(dst *image.RGBA, s *terminal.Screen, y int) {
	dst = dst.SubImage(pixels(0, y, s.Size.Cols, 1)).(*image.RGBA)
	row := s.Rows[y]
	// Backgrounds come first, since a slanted letter leans into the next cell.
	for x := 0; x < len(row); {
		start := x
		_, background := s.Theme.Colors(row[x].Style)
		for x++; x < len(row) && (row[x].Width == 0 || row[x].Style == row[start].Style); x++ {
			continue
		}
		fill(dst, pixels(start, y, x-start, 1), background)
	}
	for x, cell := range row {
		if look := lookOf(cell, s.Theme); look.hasInk() {
			r.drawInk(dst, pixels(x, y, cell.Width, 1), look)
		}
	}
}

// look is what can be seen of a cell. Cells with equal looks are drawn alike.
type look struct {
	glyph             glyphKey
	underline, strike bool
	ink, background   color.RGBA
}

func (l look) hasInk() bool { return l.glyph.text != "" || l.underline || l.strike }

func lookOf(cell terminal.Cell, theme terminal.Theme) look {
	has := func(attr terminal.Attr) bool { return cell.Style.Attrs&attr != 0 }
	ink, background := theme.Colors(cell.Style)
	l := look{background: background}
	if cell.Width == 0 || has(terminal.Hidden) {
		return l
	}
	if cell.Text != " " {
		l.glyph = glyphKey{cell.Text, cell.Width, has(terminal.Bold), has(terminal.Italic)}
	}
	l.underline, l.strike = has(terminal.Underline), has(terminal.Strike)
	if l.hasInk() {
		l.ink = ink
		if has(terminal.Dim) {
			l.ink = mix(ink, background, dimPercent)
		}
	}
	return l
}

func (r *Renderer) drawInk(dst *image.RGBA, cell image.Rectangle, l look) {
	if l.glyph.text != "" {
		glyph := r.glyph(l.glyph)
		area, from := glyph.Bounds().Add(cell.Min), glyph.Bounds().Min
		if mask, isMask := glyph.(*image.Alpha); isMask {
			draw.DrawMask(dst, area, image.NewUniform(l.ink), image.Point{}, mask, from, draw.Over)
		} else {
			draw.Draw(dst, area, glyph, from, draw.Over)
		}
	}
	line := image.Rect(cell.Min.X, cell.Min.Y, cell.Max.X, cell.Min.Y+1)
	if l.underline {
		fill(dst, line.Add(image.Pt(0, underlineY)), l.ink)
	}
	if l.strike {
		fill(dst, line.Add(image.Pt(0, strikeY)), l.ink)
	}
}

// glyph is an *image.Alpha to paint with the text's colour, or else a picture
// with colours of its own. The cell's top left corner is its point (0, 0).
func (r *Renderer) glyph(key glyphKey) image.Image {
	r.mu.Lock()
	defer r.mu.Unlock()
	if glyph, cached := r.glyphs[key]; cached {
		return glyph
	}
	if len(r.glyphs) >= maxCachedGlyphs {
		clear(r.glyphs)
	}
	glyph := shape(key.text)
	if glyph == nil {
		glyph = r.fonts.glyph(key)
	}
	if glyph == nil {
		glyph = missingGlyph(key.cells)
	}
	if mask, isMask := glyph.(*image.Alpha); isMask {
		coarsen(mask)
	}
	r.glyphs[key] = glyph
	return glyph
}

// Draws reports whether some font has the character.
func (r *Renderer) Draws(character string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.fonts.glyph(glyphKey{text: character, cells: uniseg.StringWidth(character)}) != nil
}

// coarsen keeps 16 levels of coverage. The eye misses none, and most screens then
// have few enough colours for a palette, which makes their PNGs small and quick.
func coarsen(mask *image.Alpha) {
	const step = 0xff / 15
	for i, coverage := range mask.Pix {
		mask.Pix[i] = uint8((int(coverage) + step/2) / step * step)
	}
}

// pixels is the area of cols by rows cells, starting at cell (x, y).
func pixels(x, y, cols, rows int) image.Rectangle {
	return image.Rect(x*CellWidth, y*CellHeight, (x+cols)*CellWidth, (y+rows)*CellHeight)
}

func fill(dst draw.Image, area image.Rectangle, c color.Color) {
	draw.Draw(dst, area, image.NewUniform(c), image.Point{}, draw.Src)
}

// mix is percent of a and the rest of b.
func mix(a, b color.RGBA, percent int) color.RGBA {
	channel := func(a, b uint8) uint8 { return uint8((int(a)*percent + int(b)*(100-percent)) / 100) }
	return color.RGBA{R: channel(a.R, b.R), G: channel(a.G, b.G), B: channel(a.B, b.B), A: 0xff}
}
