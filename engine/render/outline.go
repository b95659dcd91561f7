package render

import (
	"image"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

const (
	fontSize = 16
	baseline = 15
	// overhang is how far a glyph may reach into the cell on either side.
	overhang = 3
	// slant and boldShift imitate the styles that a font does not come in.
	slant     = 0.2
	boldShift = 0.7
)

// outline is a glyph at fontSize, with y counted down from the baseline.
type outline struct {
	segments sfnt.Segments
	// left and right are the edges to centre in the cell.
	left, right float32
}

func loadOutline(face *typeface, buffer *sfnt.Buffer, index sfnt.GlyphIndex) (outline, bool) {
	advance, err := face.font.GlyphAdvance(buffer, index, fixed.I(fontSize), font.HintingNone)
	if err != nil {
		return outline{}, false
	}
	segments, err := face.font.LoadGlyph(buffer, index, fixed.I(fontSize), nil)
	return outline{segments: slices.Clone(segments), right: toFloat(advance)}, err == nil
}

// centred places the outline by its ink and not by the room that its font gives it.
func (o outline) centred() outline {
	ink := o.segments.Bounds()
	o.left, o.right = toFloat(ink.Min.X), toFloat(ink.Max.X)
	return o
}

func toFloat(v fixed.Int26_6) float32 { return float32(v) / 64 }

// rasterize draws outlines on top of each other. One that is too wide for its
// cells shrinks around its middle.
func rasterize(outlines []outline, cells int, embolden, lean bool) *image.Alpha {
	width := float32(cells * CellWidth)
	mask := image.NewAlpha(image.Rect(-overhang, 0, cells*CellWidth+overhang, CellHeight))
	shifts := []float32{0}
	if embolden {
		shifts = []float32{-boldShift / 2, boldShift / 2}
	}
	for _, o := range outlines {
		scale := float32(1)
		if o.right-o.left > width {
			o = o.centred()
			scale = min(1, width/(o.right-o.left))
		}
		ink := o.segments.Bounds()
		middleX, middleY := (o.left+o.right)/2, toFloat(ink.Min.Y+ink.Max.Y)/2
		for _, shift := range shifts {
			trace(mask, o.segments, func(p fixed.Point26_6) (x, y float32) {
				x = overhang + width/2 + (toFloat(p.X)-middleX)*scale + shift
				y = baseline + middleY + (toFloat(p.Y)-middleY)*scale
				if lean {
					x += (CellHeight/2 - y) * slant
				}
				return x, y
			})
		}
	}
	return mask
}

func trace(mask *image.Alpha, segments sfnt.Segments, place func(fixed.Point26_6) (x, y float32)) {
	pen := vector.NewRasterizer(mask.Rect.Dx(), mask.Rect.Dy())
	for _, segment := range segments {
		ax, ay := place(segment.Args[0])
		bx, by := place(segment.Args[1])
		cx, cy := place(segment.Args[2])
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			pen.MoveTo(ax, ay)
		case sfnt.SegmentOpLineTo:
			pen.LineTo(ax, ay)
		case sfnt.SegmentOpQuadTo:
			pen.QuadTo(ax, ay, bx, by)
		case sfnt.SegmentOpCubeTo:
			pen.CubeTo(ax, ay, bx, by, cx, cy)
		}
	}
	pen.Draw(mask, mask.Rect, image.Opaque, image.Point{})
}
