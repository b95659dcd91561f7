package terminal

import (
	"io"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
)

const (
	maxParams      = 64
	maxParamDigits = 9 // more would overflow in the parser
	maxStringBytes = 4096
)

// Emulator turns a program's output into screens. It parses the output itself
// and hands vt10x only the operations that vt10x gets right. It is not safe
// for concurrent use.
type Emulator struct {
	theme   Theme
	replies io.Writer
	parser  *ansi.Parser
	partial []byte // the start of a UTF-8 character
	digits  int    // length so far of the parameter being parsed

	state

	inFrame bool
	frames  int // how many frames were opened
	screen  *Screen
}

// state is what a full reset forgets.
type state struct {
	grid        *grid
	pen         Style
	charsets    charsets
	modes       Modes
	kittyStack  []int
	insert      bool
	newlineMode bool
	tabs        []bool
	savedMain   savedCursor
	savedAlt    savedCursor
	last        printed
}

// NewEmulator makes a blank terminal of at least one cell. Answers to the
// program's queries go to replies, which may be nil.
func NewEmulator(size Size, theme Theme, replies io.Writer) *Emulator {
	if replies == nil {
		replies = io.Discard
	}
	e := &Emulator{theme: theme, replies: replies, parser: new(ansi.Parser), screen: &Screen{}}
	e.parser.SetParamsSize(maxParams)
	e.parser.SetDataSize(maxStringBytes)
	e.parser.SetHandler(ansi.Handler{Execute: e.control, HandleEsc: e.escape, HandleCsi: e.csi, HandleOsc: e.osc})
	e.reset(size.atLeastOneCell())
	return e
}

func (s Size) atLeastOneCell() Size { return Size{max(s.Cols, 1), max(s.Rows, 1)} }

func (e *Emulator) reset(size Size) {
	e.state = state{grid: newGrid(size)}
	e.extendTabs()
}

// Write takes output, which may be split anywhere. It never fails.
func (e *Emulator) Write(p []byte) (int, error) {
	for i := 0; i < len(p); i++ {
		b := p[i]
		if len(e.partial) > 0 && utf8.RuneStart(b) {
			e.partial = e.partial[:0]
			e.printRune(utf8.RuneError)
		}
		switch {
		case e.parser.State() != parser.GroundState:
			e.advanceSequence(b)
		case b >= utf8.RuneSelf:
			// The parser would let a broken character swallow the bytes after it.
			if e.partial = append(e.partial, b); utf8.FullRune(e.partial) {
				r, _ := utf8.DecodeRune(e.partial)
				e.partial = e.partial[:0]
				e.printRune(r)
			}
		case isPrintableASCII(b):
			start := i
			for i+1 < len(p) && isPrintableASCII(p[i+1]) {
				i++
			}
			e.printASCII(p[start : i+1])
		default:
			e.parser.Advance(b)
		}
	}
	return len(p), nil
}

func isPrintableASCII(b byte) bool { return b >= ' ' && b <= '~' }

// advanceSequence feeds the parser one byte of an escape sequence, less those
// that would make it overflow or spill the rest of the sequence as text.
func (e *Emulator) advanceSequence(b byte) {
	if e.digits++; b < '0' || b > '9' {
		e.digits = 0
	}
	switch at := e.parser.State(); {
	case b >= utf8.RuneSelf:
	case at == parser.CsiParamState && e.digits > maxParamDigits:
	case at == parser.CsiIntermediateState && b >= '0' && b <= '?':
	default:
		e.parser.Advance(b)
	}
}

// Resize crops or pads the screen; text is not wrapped again.
func (e *Emulator) Resize(size Size) {
	size = size.atLeastOneCell()
	if size == e.grid.size {
		return
	}
	lost := e.grid.resize(size)
	e.savedMain.y = max(e.savedMain.y-lost, 0)
	e.savedAlt.y = max(e.savedAlt.y-lost, 0)
	e.last.open = false
	e.extendTabs()
}

// Modes tells how the program wants its input encoded.
func (e *Emulator) Modes() Modes { return e.modes }

// Screen is what the terminal shows: inside a synchronized frame (mode 2026),
// what it showed before the frame. Unchanged rows are shared with the previous
// screen, and the same pointer comes back if nothing changed.
func (e *Emulator) Screen() *Screen {
	if e.inFrame {
		return e.screen
	}
	old := e.screen
	rows, changed := e.grid.read(old.Rows)
	x, y := e.grid.position()
	cursor := Cursor{X: x, Y: y, Visible: e.grid.vt.CursorVisible()}
	if changed || cursor != old.Cursor {
		e.screen = &Screen{Size: e.grid.size, Rows: rows, Cursor: cursor, Theme: e.theme}
	}
	return e.screen
}

// EndFrame shows a frame that the program left open.
func (e *Emulator) EndFrame() { e.inFrame = false }

func (e *Emulator) beginFrame() {
	if !e.inFrame {
		e.Screen()
		e.inFrame = true
		e.frames++
	}
}
