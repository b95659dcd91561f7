package video

import (
	"math"
	"time"

	"drive/engine/render"
	"drive/engine/terminal"
)

const (
	// maxArc is the furthest that the pointer strays from a straight line, in pixels.
	maxArc = 24
	// stiffness is that of the spring that pulls the pointer, over one journey.
	stiffness = 6
	fade      = 100 * time.Millisecond
	// ripple is how long a click shows after its button is let go.
	ripple = 300 * time.Millisecond
)

// touch is one input of the mouse.
type touch struct {
	// x and y are the middle of its cell, in pixels.
	x, y float64
	// held is whether a button is down after it.
	held bool
	// rippleEnd is when the last click stops showing.
	rippleEnd time.Duration
}

func nextTouch(earlier timed[touch], at time.Duration, mouse terminal.Mouse) (t touch) {
	if n := len(earlier.values); n > 0 {
		t = earlier.values[n-1]
	}
	t.x, t.y = (float64(mouse.X)+0.5)*render.CellWidth, (float64(mouse.Y)+0.5)*render.CellHeight
	switch mouse.Action {
	case terminal.MouseDown:
		t.held = true
	case terminal.MouseUp:
		t.held, t.rippleEnd = false, at+ripple
	}
	return t
}

// pointerAt is a function of the inputs' times alone, which is why no scenario has to wait for the pointer.
func (m Motion) pointerAt(touches timed[touch], at time.Duration) (p render.Pointer) {
	lead, linger, travel := time.Duration(m.Lead), time.Duration(m.Linger), time.Duration(m.Travel)
	next := touches.until(at)
	if next < len(touches.times) {
		p.X, p.Y = touches.values[next].x, touches.values[next].y
		p.Opacity = part(lead-(touches.times[next]-at), min(fade, lead))
	}
	if next == 0 {
		return p
	}
	last, lastAt := touches.values[next-1], touches.times[next-1]
	p.X, p.Y, p.Press = last.x, last.y, part(last.rippleEnd-at, ripple)
	p.Opacity = max(p.Opacity, part(linger-(at-lastAt), min(fade, linger)))
	if last.held {
		p.Opacity, p.Press = 1, 1
	}
	if next == len(touches.times) {
		return p
	}
	arrival := touches.times[next]
	departure := max(lastAt, arrival-travel)
	if min(departure, arrival-lead) <= lastAt+linger {
		p.Opacity = 1 // It would only blink.
	}
	if at > departure {
		p.X, p.Y = m.between(last, touches.values[next], part(at-departure, arrival-departure))
	}
	return p
}

// part is how much of whole d is, from 0 to 1.
func part(d, whole time.Duration) float64 {
	if d >= whole {
		return 1
	}
	return max(float64(d)/float64(max(whole, 1)), 0)
}

// between is the pointer's place when a part of its journey's time has passed.
func (m Motion) between(from, to touch, elapsed float64) (x, y float64) {
	// A critically damped spring never overshoots. Scaled, it also arrives.
	spring := func(t float64) float64 { return 1 - (1+stiffness*t)*math.Exp(-stiffness*t) }
	progress, dx, dy := spring(elapsed)/spring(1), to.x-from.x, to.y-from.y
	var aside float64
	if distance := math.Hypot(dx, dy); distance > 0 && !from.held {
		// The arc bows upwards, as a hand's does.
		aside = math.Copysign(min(m.Curve, maxArc/distance)*4*progress*(1-progress), dx)
	}
	return from.x + dx*progress + dy*aside, from.y + dy*progress - dx*aside
}
