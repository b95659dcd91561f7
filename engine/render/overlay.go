package render

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/image/vector"

	"drive/engine/terminal"
)

const (
	maxPills    = 6
	pillHeight  = 34
	pillPadding = 14
	pillGap     = 8
	// pillMargin keeps the pills above a status line.
	pillMargin = 2 * CellHeight
	// pointerReach is how far the pointer and its ring reach from its tip.
	pointerReach = 26
)

var (
	white  = color.RGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xff}
	black  = color.RGBA{A: 0xff}
	slate  = color.RGBA{R: 0x2b, G: 0x30, B: 0x3b, A: 0xff}
	silver = color.RGBA{R: 0x9a, G: 0xa4, B: 0xb2, A: 0xff}
	azure  = color.RGBA{R: 0x4c, G: 0x8d, B: 0xff, A: 0xff}

	keyLabels = map[string]string{"escape": "Esc", "up": "↑", "down": "↓", "left": "←", "right": "→", "pageup": "PgUp", "pagedown": "PgDn"}
)

// DrawText writes one line, whose top left corner is at. It ends in "…" if it needs more than cols cells.
func (r *Renderer) DrawText(dst *image.RGBA, at image.Point, cols int, text string, ink color.RGBA, bold bool) {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	for x, state := 0, -1; text != "" && x < cols; {
		key := glyphKey{bold: bold}
		key.text, text, key.cells, state = uniseg.FirstGraphemeClusterInString(text, state)
		if key.cells = min(key.cells, 2); x+key.cells > cols || x+key.cells == cols && text != "" {
			key.text, key.cells, text = "…", 1, ""
		}
		if key.cells > 0 && key.text != " " {
			r.drawInk(dst, pixels(x, 0, key.cells, 1).Add(at), look{glyph: key, ink: ink})
		}
		x += key.cells
	}
}

// KeyPills words the newest presses, oldest first. Presses of one key in a row share a pill.
func KeyPills(keys []terminal.Key) []string {
	var pills []string
	for end := len(keys); end > 0 && len(pills) < maxPills; {
		key, times := keys[end-1], 0
		for ; end > 0 && keys[end-1] == key; end-- {
			times++
		}
		if label, special := keyLabels[key.Name]; special {
			key.Name = label
		}
		label, previous := []rune(key.String()), '+'
		for i, r := range label {
			if previous == '+' {
				label[i] = unicode.ToUpper(r)
			}
			previous = r
		}
		if times > 1 {
			label = append(label, []rune(fmt.Sprintf(" ×%d", times))...)
		}
		pills = append(pills, string(label))
	}
	slices.Reverse(pills)
	return pills
}

// DrawPills draws as many of the last pills as fit at the bottom right of screen, and gives the area that they take.
func (r *Renderer) DrawPills(dst *image.RGBA, screen image.Rectangle, pills []string) (area image.Rectangle) {
	corner := image.Pt(screen.Max.X-2*CellWidth, max(screen.Max.Y-pillMargin, screen.Min.Y+pillHeight))
	for _, pill := range slices.Backward(pills) {
		cols := uniseg.StringWidth(pill)
		box := image.Rectangle{corner.Sub(image.Pt(cols*CellWidth+2*pillPadding, pillHeight)), corner}
		if box.Min.X < screen.Min.X && !area.Empty() {
			break
		}
		drawRounded(dst, box, 9, silver)
		drawRounded(dst, box.Inset(1), 8, slate)
		r.DrawText(dst, box.Min.Add(image.Pt(pillPadding, (pillHeight-CellHeight)/2)), cols, pill, white, true)
		area, corner.X = area.Union(box), box.Min.X-pillGap
	}
	return area
}

func drawRounded(dst *image.RGBA, box image.Rectangle, radius float64, c color.RGBA) {
	halfWidth, halfHeight := float64(box.Dx())/2, float64(box.Dy())/2
	shade(dst, box, c, func(x, y float64) float64 {
		return radius + 0.5 - math.Hypot(max(math.Abs(x-halfWidth)-halfWidth+radius, 0), max(math.Abs(y-halfHeight)-halfHeight+radius, 0))
	})
}

// shade paints each pixel of box as far as coverage, from 0 to 1, says of its centre, measured from the box's corner.
func shade(dst *image.RGBA, box image.Rectangle, c color.RGBA, coverage func(x, y float64) float64) {
	mask := image.NewAlpha(image.Rectangle{Max: box.Size()})
	for i := range mask.Pix {
		mask.Pix[i] = uint8(0xff * min(max(coverage(float64(i%mask.Stride)+0.5, float64(i/mask.Stride)+0.5), 0), 1))
	}
	coarsen(mask)
	draw.DrawMask(dst, box, image.NewUniform(c), image.Point{}, mask, image.Point{}, draw.Over)
}

// Pointer is how the mouse pointer looks at one moment. The zero value cannot be seen.
type Pointer struct {
	// X and Y are its tip, in pixels.
	X, Y    float64
	Opacity float64
	// Press is 1 while a button is down, and falls to 0 after that.
	Press float64
}

// The corners of the pointer's rim and of its inside, from its tip.
var (
	arrowRim    = [][2]float32{{0, 0}, {0, 21}, {5, 16.5}, {8.2, 23.6}, {12.6, 21.6}, {9.6, 15}, {15.6, 15}}
	arrowInside = [][2]float32{{1.4, 3.3}, {1.4, 17.9}, {5.4, 14.2}, {8.9, 21.8}, {10.8, 20.9}, {7.4, 13.6}, {12.1, 13.6}}
)

// Draw draws the pointer, and gives the area that it takes.
func (p Pointer) Draw(dst *image.RGBA) image.Rectangle {
	if p.Opacity <= 0 {
		return image.Rectangle{}
	}
	box := image.Rect(-pointerReach, -pointerReach, pointerReach, pointerReach).Add(image.Pt(int(p.X), int(p.Y)))
	tipX, tipY := p.X-float64(box.Min.X), p.Y-float64(box.Min.Y)
	if p.Press > 0 {
		radius := 20 - 9*p.Press
		shade(dst, box, azure, func(x, y float64) float64 {
			return min(2-math.Abs(math.Hypot(x-tipX, y-tipY)-radius), 1) * p.Press * p.Opacity
		})
	}
	polygon := func(corners [][2]float32, c color.RGBA) {
		path, mask := vector.NewRasterizer(box.Dx(), box.Dy()), image.NewAlpha(image.Rectangle{Max: box.Size()})
		path.MoveTo(float32(tipX)+corners[0][0], float32(tipY)+corners[0][1])
		for _, corner := range corners[1:] {
			path.LineTo(float32(tipX)+corner[0], float32(tipY)+corner[1])
		}
		path.ClosePath()
		path.Draw(mask, mask.Rect, image.Opaque, image.Point{})
		shade(dst, box, c, func(x, y float64) float64 { return p.Opacity * float64(mask.AlphaAt(int(x), int(y)).A) / 0xff })
	}
	polygon(arrowRim, black)
	polygon(arrowInside, white)
	return box
}

// FooterHeight is the height of a footer, in pixels.
const FooterHeight = 2 * CellHeight

// DrawFooter fills box with a caption on the left and a time code on the right.
func (r *Renderer) DrawFooter(dst *image.RGBA, box image.Rectangle, caption, timeCode string) {
	fill(dst, box, slate)
	cols := box.Dx()/CellWidth - 4
	left := box.Min.Add(image.Pt(2*CellWidth, (FooterHeight-CellHeight)/2))
	r.DrawText(dst, left, cols-len(timeCode)-2, caption, white, true)
	r.DrawText(dst, left.Add(image.Pt((cols-len(timeCode))*CellWidth, 0)), len(timeCode), timeCode, silver, false)
}

// DrawCursor draws a screen's text cursor, if it shows, and gives the area that it takes.
func DrawCursor(dst *image.RGBA, s *terminal.Screen) image.Rectangle {
	if !s.Cursor.Visible || s.Cursor.Y >= len(s.Rows) || s.Cursor.X >= s.Size.Cols {
		return image.Rectangle{}
	}
	_, background := s.Theme.Colors(s.Rows[s.Cursor.Y][s.Cursor.X].Style)
	ink := white
	if color.GrayModel.Convert(background).(color.Gray).Y >= 0x80 {
		ink = black
	}
	cell := pixels(s.Cursor.X, s.Cursor.Y, 1, 1)
	draw.Draw(dst, cell, translucent(ink, 0x80), image.Point{}, draw.Over)
	return cell
}
