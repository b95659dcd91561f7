package video

import (
	"flag"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"drive/engine/terminal"
)

const ms = time.Millisecond

var usual = Motion{Lead: Duration(180 * ms), Linger: Duration(700 * ms), Travel: Duration(500 * ms), Curve: 0.06}

func TestMotion(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		m := usual
		m.Curve, m.Travel = rapid.Float64Range(0, maxCurve).Draw(t, "curve"), Duration(rapid.IntRange(0, 2000).Draw(t, "travel"))*Duration(ms)
		var touches timed[touch]
		var at time.Duration
		for range 4 {
			at += time.Duration(rapid.IntRange(1, 3000).Draw(t, "gap")) * ms
			touches.add(at, nextTouch(touches, at, terminal.Mouse{
				Action: terminal.MouseAction(rapid.IntRange(0, 3).Draw(t, "action")), X: rapid.IntRange(0, 399).Draw(t, "x"), Y: rapid.IntRange(0, 199).Draw(t, "y"),
			}))
		}
		for i, to := range touches.values {
			arrival := touches.times[i]
			if p := m.pointerAt(touches, arrival); p.X != to.x || p.Y != to.y || p.Opacity != 1 {
				t.Fatalf("at input %d it is %+v, want it at %v", i, p, to)
			}
			if i == 0 {
				continue
			}
			const slack = 1e-3
			from, start := touches.values[i-1], touches.times[i-1]
			dx, dy := to.x-from.x, to.y-from.y
			distance := math.Hypot(dx, dy)
			left, mostAside := distance, min(24, m.Curve*distance)
			if from.held {
				mostAside = 0
			}
			for step := range time.Duration(200) {
				p := m.pointerAt(touches, start+(arrival-start)*step/200)
				along, aside := ((p.X-from.x)*dx+(p.Y-from.y)*dy)/max(distance, 1), math.Abs((p.X-from.x)*dy-(p.Y-from.y)*dx)/max(distance, 1)
				now := math.Hypot(to.x-p.X, to.y-p.Y)
				if !(now <= left+slack && along <= distance+slack && aside <= mostAside+slack) || from.held && p.Opacity != 1 {
					t.Fatalf("on its way to input %d it is %+v: %v along of %v, %v aside, %v left after %v", i, p, along, distance, aside, now, left)
				}
				left = now
			}
			if p := m.pointerAt(touches, arrival-1); m.Travel > 0 && math.Hypot(to.x-p.X, to.y-p.Y) > 0.1 {
				t.Fatalf("it jumps from %+v to input %d", p, i)
			}
		}
	})
}

func TestPointerComesAndGoes(t *testing.T) {
	var touches timed[touch]
	for i, at := range []time.Duration{1000 * ms, 5000 * ms, 6000 * ms} {
		touches.add(at, nextTouch(touches, at, terminal.Mouse{X: i % 2 * 10, Y: 5}))
	}
	for at, want := range map[time.Duration]bool{0: false, 820: false, 821: true, 1699: true, 1700: false, 4820: false, 4821: true, 5750: true, 6699: true, 6700: false} {
		if got := usual.pointerAt(touches, at*ms).Opacity > 0; got != want {
			t.Errorf("at %d ms it shows: %v", at, got)
		}
	}
	if p := usual.pointerAt(touches, 5500*ms); p.X != 105 {
		t.Errorf("it has left before its 500 ms: %+v", p)
	}
	var highest float64
	for at := 5500 * ms; at < 6000*ms; at += ms {
		highest = max(highest, 110-usual.pointerAt(touches, at).Y)
	}
	if math.Abs(highest-6) > 0.01 {
		t.Errorf("over 100 pixels its arc is %v high, want 6", highest)
	}
}
