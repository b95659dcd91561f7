package terminal

import (
	"strings"
	"testing"
)

func TestMouse(t *testing.T) {
	all, clicks := Modes{Mouse: TrackMoves, SGRMouse: true}, Modes{Mouse: TrackClicks}
	for _, c := range []struct {
		mouse         Mouse
		modes         Modes
		want, problem string
	}{
		{Mouse{Action: MouseDown, Button: Left, X: 4, Y: 1}, all, "\x1b[<0;5;2M", ""},
		{Mouse{Action: MouseUp, Button: Right, Ctrl: true}, all, "\x1b[<18;1;1m", ""},
		{Mouse{Action: MouseMove}, all, "\x1b[<35;1;1M", ""},
		{Mouse{Action: MouseMove, Button: Left, Shift: true}, all, "\x1b[<36;1;1M", ""},
		{Mouse{Action: MouseScroll, Button: WheelDown, Alt: true}, all, "\x1b[<73;1;1M", ""},
		{Mouse{Action: MouseScroll, Button: WheelRight}, all, "\x1b[<67;1;1M", ""},
		{Mouse{Action: MouseUp, Button: Left, X: 222}, clicks, "\x1b[M#\xff!", ""},
		{Mouse{Action: MouseMove}, clicks, "", ""},
		{Mouse{Action: MouseDown, Button: Left, X: 223}, clicks, "", "first 223 columns"},
		{Mouse{Action: MouseDown, Button: Left}, Modes{}, "", "not turned the mouse on"},
		{Mouse{Action: MouseDown}, all, "", "needs a button"},
		{Mouse{Action: MouseScroll, Button: Left}, all, "", "only the wheel"},
		{Mouse{X: -1}, all, "", "outside the screen"},
	} {
		got, err := c.mouse.Encode(c.modes)
		if string(got) != c.want || (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%+v: got %q, %v", c.mouse, got, err)
		}
	}
}
