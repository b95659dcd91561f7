package terminal

import "github.com/charmbracelet/x/ansi"

var (
	attrsSetBy     = [...]Attr{1: Bold, 2: Dim, 3: Italic, 4: Underline, 5: Blink, 6: Blink, 7: Inverse, 8: Hidden, 9: Strike, 21: Underline, 29: 0}
	attrsClearedBy = [...]Attr{22: Bold | Dim, 23: Italic, 24: Underline, 25: Blink, 27: Inverse, 28: Hidden, 29: Strike}
)

// with is the style after an SGR sequence.
func (s Style) with(params ansi.Params) Style {
	if len(params) == 0 {
		return Style{}
	}
	for len(params) > 0 {
		length := attributeLength(params)
		attribute := params[:length]
		params = params[length:]
		switch code := param(attribute, 0, 0); {
		case code == 0:
			s = Style{}
		case code == 4 && length > 1 && param(attribute, 1, 0) == 0:
			s.Attrs &^= Underline
		case code < 30:
			s.Attrs = s.Attrs&^attrsClearedBy[code] | attrsSetBy[code]
		case code < 40:
			s.FG = s.FG.with(code-30, attribute)
		case code < 50:
			s.BG = s.BG.with(code-40, attribute)
		case code >= 90 && code <= 97:
			s.FG = Palette(uint8(code - 90 + 8))
		case code >= 100 && code <= 107:
			s.BG = Palette(uint8(code - 100 + 8))
		}
	}
	return s
}

// attributeLength counts the parameters of the first attribute, which colons
// join or, in a colour, semicolons.
func attributeLength(params ansi.Params) int {
	length := 1
	for length < len(params) && params[length-1].HasMore() {
		length++
	}
	if code := param(params, 0, 0); length == 1 && (code == 38 || code == 48 || code == 58) {
		switch param(params, 1, 0) {
		case 2:
			length = 5
		case 5:
			length = 3
		default:
			length = 2
		}
	}
	return min(length, len(params))
}

// with is the colour after an attribute whose code ends in digit. A malformed
// attribute changes nothing.
func (c Color) with(digit int, attribute ansi.Params) Color {
	switch kind := param(attribute, 1, 0); {
	case digit < 8:
		return Palette(uint8(digit))
	case digit == 9:
		return 0
	case kind == 5 && len(attribute) >= 3:
		if n := param(attribute, 2, 0); n <= 0xff {
			return Palette(uint8(n))
		}
	case kind == 2 && len(attribute) >= 5:
		red := min(len(attribute)-3, 3) // a colour space may come first
		if r, g, b := param(attribute, red, 0), param(attribute, red+1, 0), param(attribute, red+2, 0); r|g|b <= 0xff {
			return RGB(uint8(r), uint8(g), uint8(b))
		}
	}
	return c
}
