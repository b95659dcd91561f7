package terminal

import (
	"errors"
	"fmt"

	"github.com/charmbracelet/x/ansi"
)

// MouseAction is what the mouse does.
type MouseAction uint8

// The things that a mouse can do. A move with a button is a drag.
const (
	MouseMove MouseAction = iota
	MouseDown
	MouseUp
	MouseScroll
)

// Button is a mouse button or a direction of the wheel.
type Button uint8

// The buttons, in the order of their X11 numbers.
const (
	NoButton Button = iota
	Left
	Middle
	Right
	WheelUp
	WheelDown
	WheelLeft
	WheelRight
)

// Mouse is one mouse event at a zero-based cell.
type Mouse struct {
	Action           MouseAction
	X, Y             int
	Button           Button
	Shift, Alt, Ctrl bool
}

// legacyMouseCells is how far a one-byte coordinate reaches.
const legacyMouseCells = 223

// Encode gives the bytes that report the event. They are empty if the program
// uses the mouse but has not asked for this kind of event, such as a move.
func (m Mouse) Encode(modes Modes) ([]byte, error) {
	switch {
	case modes.Mouse == TrackNothing:
		return nil, errors.New("the program has not turned the mouse on, so it cannot be clicked or scrolled; use the keyboard, or wait until it has started")
	case m.X < 0 || m.Y < 0:
		return nil, errors.New("the mouse cannot go outside the screen")
	case (m.Action == MouseScroll) != (m.Button >= WheelUp):
		return nil, errors.New("only the wheel can scroll, and it can do nothing else")
	case m.Action != MouseMove && m.Button == NoButton:
		return nil, errors.New("a click needs a button: left, middle or right")
	case modes.Mouse < m.trackingNeeded():
		return nil, nil
	case modes.Mouse == TrackPresses:
		m.Shift, m.Alt, m.Ctrl = false, false, false
	}
	if m.Action == MouseUp && !modes.SGRMouse {
		m.Button = NoButton
	}
	code := ansi.EncodeMouseButton(ansi.MouseButton(m.Button), m.Action == MouseMove, m.Shift, m.Alt, m.Ctrl)
	if modes.SGRMouse {
		return []byte(ansi.MouseSgr(code, m.X, m.Y, m.Action == MouseUp)), nil
	}
	if max(m.X, m.Y) >= legacyMouseCells {
		return nil, fmt.Errorf("this program's mouse reaches only the first %d columns and rows; use a smaller screen", legacyMouseCells)
	}
	return []byte{ansi.ESC, '[', 'M', ' ' + code, byte('!' + m.X), byte('!' + m.Y)}, nil
}

func (m Mouse) trackingNeeded() MouseTracking {
	switch {
	case m.Action == MouseDown:
		return TrackPresses
	case m.Action != MouseMove:
		return TrackClicks
	case m.Button != NoButton:
		return TrackDrags
	}
	return TrackMoves
}
