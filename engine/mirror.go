package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"drive/engine/compare"
	"drive/engine/render"
	"drive/engine/terminal"
)

// mirrorInterval is how often a mirror looks at its TUI. It is never told, so a slow terminal holds up no step.
const mirrorInterval = 16 * time.Millisecond

// Mirror shows a run's current TUI in a person's terminal. It paints the emulator's screens and
// passes on none of the program's own output, so the person's terminal is never asked anything:
// only the emulator answers queries.
type Mirror struct {
	// ByHand, if set before Show, gets all that the person types, pastes and does with the mouse, encoded
	// as the TUI wants it; (*TUI).Input passes it on. The TUI then also follows the terminal's resizes.
	// Without it, Ctrl+C interrupts drive and other input is dropped. It must not call hide.
	ByHand func(t *TUI, input []byte) error

	in, out *os.File
	caption atomic.Pointer[string]
	current atomic.Pointer[TUI]
}

// NewMirror makes a mirror on a terminal. in is used only if it is a terminal too.
func NewMirror(in, out *os.File) (*Mirror, error) {
	if !term.IsTerminal(int(out.Fd())) {
		return nil, errors.New("-visible needs a terminal to show the screen in, and the output is going to a file or to another program. Run drive directly in a terminal, or leave out -visible.")
	}
	return &Mirror{in: in, out: out}, nil
}

// Caption keeps the terminal's last row for a line of drive's own, and shows this one there.
func (m *Mirror) Caption(line string) { m.caption.Store(&line) }

// Size is the room that the terminal has for a screen now.
func (m *Mirror) Size() (size terminal.Size) {
	size.Cols, size.Rows, _ = term.GetSize(int(m.out.Fd()))
	if m.caption.Load() != nil {
		size.Rows--
	}
	return size
}

// Fits refuses a viewport that the terminal cannot show whole.
func (m *Mirror) Fits(viewport terminal.Size) error {
	if size := m.Size(); size.Cols < viewport.Cols || size.Rows < viewport.Rows {
		return fmt.Errorf(`this terminal is %s, too small to show the viewport of %s. Enlarge the window, or choose a smaller "viewport".`, size, viewport)
	}
	return nil
}

// Show takes over the terminal until hide is called or ctx ends. When hide returns, the terminal
// is as it was and nothing reads from it. The mirror can then be shown again.
func (m *Mirror) Show(ctx context.Context) (hide func(), err error) {
	var saved *term.State
	if term.IsTerminal(int(m.in.Fd())) {
		if saved, err = term.MakeRaw(int(m.in.Fd())); err != nil {
			return nil, fmt.Errorf("the terminal cannot be taken over: %w", err)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	var reader, painter sync.WaitGroup
	if saved != nil {
		reader.Go(func() { m.read(ctx) })
	}
	painter.Go(func() {
		m.paint(ctx)
		if reader.Wait(); saved != nil {
			_ = term.Restore(int(m.in.Fd()), saved) // It fails only if the terminal is gone.
		}
	})
	return func() { cancel(); painter.Wait() }, nil
}

func (m *Mirror) paint(ctx context.Context) {
	var source, shown *terminal.Screen
	var modes terminal.Modes
	var caption *string
	size := m.Size()
	_, _ = m.out.WriteString(ansi.SetModeAltScreenSaveCursor + ansi.ResetModeAutoWrap + ansi.EraseEntireScreen + ansi.HideCursor)
	for ticks := time.Tick(mirrorInterval); ctx.Err() == nil; <-ticks {
		t := m.current.Load()
		if t == nil {
			continue
		}
		if now := m.Size(); now != size && min(now.Cols, now.Rows) > 0 {
			if size, source, shown = now, nil, nil; m.ByHand != nil {
				_ = t.setSize(size) // A TUI that has ended keeps its last screen.
			}
		}
		var output []byte
		if wanted := t.session.Modes(); m.ByHand != nil && wanted != modes {
			output, modes = switchModes(modes, wanted), wanted
		}
		if screen := t.Screen(); screen != source {
			next := fitted(t.run.Public(screen), size)
			output = fmt.Appendf(output, "%s%s%s", ansi.SetModeSynchronizedOutput, render.ANSI(shown, next), ansi.ResetModeSynchronizedOutput)
			source, shown = screen, next
		}
		if wanted := m.caption.Load(); wanted != nil && (wanted != caption || len(output) > 0) {
			caption = wanted
			output = fmt.Appendf(output, "\x1b7\x1b[%d;1H\x1b[0m\x1b[2K\x1b[7m%s\x1b[0m\x1b8", size.Rows+1, ansi.Truncate(*caption, size.Cols, "…"))
		}
		if len(output) > 0 {
			_, _ = m.out.Write(output) // A run goes on without its picture.
		}
	}
	_, _ = m.out.Write(append(switchModes(modes, terminal.Modes{}), ansi.ResetStyle+ansi.SetModeAutoWrap+ansi.ShowCursor+ansi.ResetModeAltScreenSaveCursor...))
}

// fitted crops a screen that has outgrown the terminal, and says so in the last row.
func fitted(screen *terminal.Screen, size terminal.Size) *terminal.Screen {
	if screen.Size.Cols <= size.Cols && screen.Size.Rows <= size.Rows || min(size.Cols, size.Rows) < 1 {
		return screen
	}
	e := terminal.NewEmulator(size, screen.Theme, nil)
	_, _ = e.Write(render.ANSI(nil, compare.Crop(screen, image.Rect(0, 0, min(size.Cols, screen.Size.Cols), min(size.Rows, screen.Size.Rows)))))
	_, _ = fmt.Fprintf(e, "\x1b[?25l\x1b[%d;1H\x1b[2K\x1b[7m%.*s", size.Rows, size.Cols, fmt.Sprintf("Enlarge this window to %s to see everything.", screen.Size))
	return e.Screen()
}

// switchModes has a terminal encode its input as to says, instead of as from does.
func switchModes(from, to terminal.Modes) (output []byte) {
	private := func(m terminal.Modes) map[int]bool {
		tracking := [...]int{terminal.TrackPresses: 9, terminal.TrackClicks: 1000, terminal.TrackDrags: 1002, terminal.TrackMoves: 1003}[m.Mouse]
		return map[int]bool{1: m.AppCursor, 2004: m.BracketedPaste, 1006: m.SGRMouse, tracking: tracking != 0}
	}
	// Modes go off first, since ending one kind of mouse tracking ends them all.
	change := func(these, notThose map[int]bool, final byte) {
		for mode, on := range these {
			if on && !notThose[mode] {
				output = fmt.Appendf(output, "\x1b[?%d%c", mode, final)
			}
		}
	}
	change(private(from), private(to), 'l')
	change(private(to), private(from), 'h')
	if from.KittyFlags != to.KittyFlags {
		output = fmt.Appendf(output, "\x1b[=%d;1u", to.KittyFlags)
	}
	if from.ModifyOtherKeys != to.ModifyOtherKeys {
		output = fmt.Appendf(output, "\x1b[>4;%dm", to.ModifyOtherKeys)
	}
	return output
}

// read waits with select, since a read of a terminal cannot be called off and macOS cannot poll one.
func (m *Mirror) read(ctx context.Context) {
	fd, buffer := int(m.in.Fd()), make([]byte, 32<<10)
	for ctx.Err() == nil {
		var ready unix.FdSet
		ready.Set(fd)
		if n, _ := unix.Select(fd+1, &ready, nil, nil, new(unix.NsecToTimeval(int64(mirrorInterval)))); n <= 0 {
			continue
		}
		n, err := m.in.Read(buffer)
		if err != nil {
			return
		}
		if m.ByHand == nil && bytes.IndexByte(buffer[:n], ansi.ETX) >= 0 {
			_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
		} else if t := m.current.Load(); m.ByHand != nil && t != nil {
			_ = m.ByHand(t, buffer[:n]) // The run notices by itself that a TUI has ended.
		}
	}
}
