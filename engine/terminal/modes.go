package terminal

import "github.com/charmbracelet/x/ansi"

// MouseTracking is how much of the mouse a program asked to be told.
type MouseTracking uint8

// Each kind of tracking includes those before it.
const (
	TrackNothing MouseTracking = iota
	TrackPresses               // mode 9
	TrackClicks                // mode 1000: releases and the wheel too
	TrackDrags                 // mode 1002
	TrackMoves                 // mode 1003
)

// Modes is what a program has said about the encoding of its input.
type Modes struct {
	AppCursor       bool
	BracketedPaste  bool
	Mouse           MouseTracking
	SGRMouse        bool
	KittyFlags      int // of the kitty keyboard protocol
	ModifyOtherKeys int // xterm's level, 0 to 2
}

const maxKittyStack = 16

var trackingByMode = map[int]MouseTracking{9: TrackPresses, 1000: TrackClicks, 1002: TrackDrags, 1003: TrackMoves}

func (e *Emulator) setANSIMode(mode int, on bool) {
	switch mode {
	case 4:
		e.insert = on
	case 20:
		e.newlineMode = on
	}
}

func (e *Emulator) privateCSI(prefix, final byte, params ansi.Params) {
	switch {
	case prefix == '?' && (final == 'h' || final == 'l'):
		params.ForEach(0, func(_, mode int, _ bool) { e.setPrivateMode(mode, final == 'h') })
	case prefix == '?' && (final == 'J' || final == 'K'): // no cell is protected
		e.last.open = false
		e.plainCSI(final, params)
	case prefix == '>' && final == 'm' && param(params, 0, 4) == 4:
		e.modes.ModifyOtherKeys = param(params, 1, 0)
	case prefix == '>' && final == 'n' && param(params, 0, 0) == 4:
		e.modes.ModifyOtherKeys = 0
	case final == 'u':
		e.setKittyFlags(prefix, params)
	}
}

func (e *Emulator) setPrivateMode(mode int, on bool) {
	switch mode {
	case 1:
		e.modes.AppCursor = on
	case 7:
		e.grid.setMode("7", on)
	case 25:
		e.grid.setMode("25", on)
	case 9, 1000, 1002, 1003:
		if e.modes.Mouse = TrackNothing; on {
			e.modes.Mouse = trackingByMode[mode]
		}
	case 1006:
		e.modes.SGRMouse = on
	case 2004:
		e.modes.BracketedPaste = on
	case 2026:
		if on {
			e.beginFrame()
		} else {
			e.EndFrame()
		}
	case 6:
		e.last.open = false
		e.grid.setMode("6", on)
	case 47, 1047, 1048, 1049:
		e.last.open = false
		e.switchScreen(mode, on)
	}
}

func (e *Emulator) switchScreen(mode int, on bool) {
	keepsCursor := mode == 1048 || mode == 1049
	if keepsCursor && on {
		e.saveCursor()
	}
	if mode != 1048 {
		e.grid.setAlternate(on)
	}
	if mode == 1049 && on {
		e.eraseDisplay(2)
	}
	if keepsCursor && !on {
		e.restoreCursor()
	}
}

func (e *Emulator) setKittyFlags(prefix byte, params ansi.Params) {
	flags := &e.modes.KittyFlags
	switch prefix {
	case '>':
		e.kittyStack = append(e.kittyStack[max(len(e.kittyStack)-maxKittyStack, 0):], *flags)
		*flags = param(params, 0, 0)
	case '<':
		depth := len(e.kittyStack) - param(params, 0, 1)
		if *flags = 0; depth >= 0 {
			*flags = e.kittyStack[depth]
		}
		e.kittyStack = e.kittyStack[:max(depth, 0)]
	case '=':
		switch given := param(params, 0, 0); param(params, 1, 1) {
		case 1:
			*flags = given
		case 2:
			*flags |= given
		case 3:
			*flags &^= given
		}
	}
}

// softReset is DECSTR, which leaves the cells and the cursor where they are.
func (e *Emulator) softReset() {
	g := e.grid
	x, y := g.position()
	g.send("\x1b[?6l\x1b[?7;25h")
	g.setMargins(0, g.size.Rows-1)
	g.moveTo(x, y)
	e.pen, e.charsets, *e.saved() = Style{}, charsets{}, savedCursor{}
	e.insert, e.modes.AppCursor, e.last.open = false, false, false
}
