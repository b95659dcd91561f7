package render

import (
	"image"
	"image/color"
	"math"
	"strings"
)

// The pixel at which the lines of a cell meet.
const centreX, centreY = (CellWidth - 1) / 2, (CellHeight - 1) / 2

// direction is the way that an arm leaves the centre, clockwise.
type direction int

const (
	up direction = iota
	right
	down
	left
)

func (d direction) turned(quarters direction) direction { return (d + quarters) % 4 }

// weight is the kind of an arm. A drawn one is 2*radius+1 pixels thick.
type weight int

const (
	absent weight = iota
	light
	heavy
	double
)

func (w weight) radius() int { return max(0, int(w-light)) }

// boxArms lists the characters that have each arm.
var boxArms = [4]map[weight]string{
	up: {
		light:  "│┆┊└┕┘┙├┝┟┢┤┥┧┪┴┵┶┷┼┽┾┿╁╅╆╈╎╘╛╞╡╧╪╵╽",
		heavy:  "┃┇┋┖┗┚┛┞┠┡┣┦┨┩┫┸┹┺┻╀╂╃╄╇╉╊╋╏╹╿",
		double: "║╙╚╜╝╟╠╢╣╨╩╫╬",
	},
	right: {
		light:  "─┄┈┌┎└┖├┞┟┠┬┭┰┱┴┵┸┹┼┽╀╁╂╃╅╉╌╓╙╟╥╨╫╶╾",
		heavy:  "━┅┉┍┏┕┗┝┡┢┣┮┯┲┳┶┷┺┻┾┿╄╆╇╈╊╋╍╺╼",
		double: "═╒╔╘╚╞╠╤╦╧╩╪╬",
	},
	down: {
		light:  "│┆┊┌┍┐┑├┝┞┡┤┥┦┩┬┭┮┯┼┽┾┿╀╃╄╇╎╒╕╞╡╤╪╷╿",
		heavy:  "┃┇┋┎┏┒┓┟┠┢┣┧┨┪┫┰┱┲┳╁╂╅╆╈╉╊╋╏╻╽",
		double: "║╓╔╖╗╟╠╢╣╥╦╫╬",
	},
	left: {
		light:  "─┄┈┐┒┘┚┤┦┧┨┬┮┰┲┴┶┸┺┼┾╀╁╂╄╆╊╌╖╜╢╥╨╫╴╼",
		heavy:  "━┅┉┑┓┙┛┥┩┪┫┭┯┱┳┵┷┹┻┽┿╃╅╇╈╉╋╍╸╾",
		double: "═╕╗╛╝╡╣╤╦╧╩╪╬",
	},
}

var (
	dashCounts = map[rune]int{'╌': 2, '╍': 2, '╎': 2, '╏': 2, '┄': 3, '┅': 3, '┆': 3, '┇': 3, '┈': 4, '┉': 4, '┊': 4, '┋': 4}
	// arcs gives the corner of the cell that each rounded character opens towards.
	arcs = map[rune]image.Point{'╭': {1, 1}, '╮': {-1, 1}, '╯': {-1, -1}, '╰': {1, -1}}
)

func drawBox(mask *image.Alpha, r rune) {
	if corner, rounded := arcs[r]; rounded {
		drawArc(mask, corner)
		return
	}
	if r >= '╱' && r <= '╳' {
		drawDiagonals(mask, r)
		return
	}
	var arms [4]weight
	for d, weights := range boxArms {
		for w, characters := range weights {
			if strings.ContainsRune(characters, r) {
				arms[d] = w
			}
		}
	}
	drawArms(mask, arms)
	cutDashes(mask, dashCounts[r], arms[up] != absent)
}

// drawArms makes double arms as thick bars that it then hollows out, which gives
// the right rails at every corner and crossing. Single arms go on top.
func drawArms(mask *image.Alpha, arms [4]weight) {
	reach := func(d direction) int { return max(arms[d.turned(1)], arms[d.turned(3)]).radius() }
	for inset, ink := range []color.Color{color.Opaque, color.Transparent} {
		for d := up; d <= left; d++ {
			if arms[d] == double {
				fill(mask, arm(d, double.radius()-inset, max(0, reach(d)-inset)), ink)
			}
		}
	}
	for d := up; d <= left; d++ {
		if arms[d] != light && arms[d] != heavy {
			continue
		}
		past := reach(d)
		if arms[d.turned(1)] == double && arms[d.turned(3)] == double && arms[d.turned(2)] == absent {
			past = -past
		}
		fill(mask, arm(d, arms[d].radius(), past), color.Opaque)
	}
}

// arm is a bar from an edge of the cell to some pixels past the centre.
func arm(d direction, radius, past int) image.Rectangle {
	switch d {
	case up:
		return image.Rect(centreX-radius, 0, centreX+radius+1, centreY+past+1)
	case down:
		return image.Rect(centreX-radius, centreY-past, centreX+radius+1, CellHeight)
	case left:
		return image.Rect(0, centreY-radius, centreX+past+1, centreY+radius+1)
	default:
		return image.Rect(centreX-past, centreY-radius, CellWidth, centreY+radius+1)
	}
}

func cutDashes(mask *image.Alpha, dashes int, vertical bool) {
	for i := 1; i <= dashes; i++ {
		x, y := i*CellWidth/dashes, i*CellHeight/dashes
		gap := image.Rect(x-1, 0, x, CellHeight)
		if vertical {
			gap = image.Rect(0, y-2, CellWidth, y)
		}
		fill(mask, gap, color.Transparent)
	}
}

func drawArc(mask *image.Alpha, corner image.Point) {
	const radius = centreX
	stroke(mask, 1, func(x, y float64) float64 {
		// Distances from the arc's own centre, positive on the curved side.
		dx, dy := radius-(x-centreX)*float64(corner.X), radius-(y-centreY)*float64(corner.Y)
		return math.Hypot(max(dx, 0), max(dy, 0)) - radius
	})
}

func drawDiagonals(mask *image.Alpha, r rune) {
	falling := func(x, y float64) float64 {
		return ((x+0.5)*CellHeight - (y+0.5)*CellWidth) / math.Hypot(CellWidth, CellHeight)
	}
	if r != '╱' {
		stroke(mask, 1, falling)
	}
	if r != '╲' {
		stroke(mask, 1, func(x, y float64) float64 { return falling(CellWidth-1-x, y) })
	}
}
