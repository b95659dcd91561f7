package terminal

import (
	"fmt"
	"image/color"

	"github.com/charmbracelet/x/ansi"
)

// Color is the terminal's default (the zero value), a palette entry or an RGB value.
type Color uint32

const (
	paletteFlag Color = 1 << 24
	rgbFlag     Color = 1 << 25
)

// Palette is entry n of the 256-colour palette.
func Palette(n uint8) Color { return paletteFlag | Color(n) }

// RGB is a true colour.
func RGB(r, g, b uint8) Color { return rgbFlag | Color(r)<<16 | Color(g)<<8 | Color(b) }

// String is "default", "ansi(n)" or "#rrggbb".
func (c Color) String() string {
	switch {
	case c&rgbFlag != 0:
		return fmt.Sprintf("#%06x", uint32(c&^rgbFlag))
	case c&paletteFlag != 0:
		return fmt.Sprintf("ansi(%d)", uint8(c))
	}
	return "default"
}

func (c Color) or(fallback color.RGBA) color.RGBA {
	switch {
	case c&rgbFlag != 0:
		return color.RGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 0xff}
	case c&paletteFlag != 0:
		r, g, b, _ := ansi.IndexedColor(uint8(c)).RGBA()
		return color.RGBA{R: uint8(r >> 8), G: uint8(g >> 8), B: uint8(b >> 8), A: 0xff}
	}
	return fallback
}

// Theme is the terminal's own default colours. Its zero value is Dark.
type Theme uint8

// The themes that a terminal can have.
const (
	Dark Theme = iota
	Light
)

// Colors gives the foreground and background that a style shows, inverse applied.
func (t Theme) Colors(s Style) (fg, bg color.RGBA) {
	fg, bg = color.RGBA{R: 0xee, G: 0xee, B: 0xee, A: 0xff}, color.RGBA{R: 0x0a, G: 0x0a, B: 0x0a, A: 0xff}
	if t == Light {
		fg, bg = color.RGBA{R: 0x1a, G: 0x1a, B: 0x1a, A: 0xff}, color.RGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xff}
	}
	fg, bg = s.FG.or(fg), s.BG.or(bg)
	if s.Attrs&Inverse != 0 {
		return bg, fg
	}
	return fg, bg
}
