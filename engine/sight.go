package engine

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"slices"
	"time"

	"drive/engine/cast"
	"drive/engine/find"
	"drive/engine/opencode"
	"drive/engine/terminal"
)

// socketPatience is the least time that a TUI gets to answer on its semantic socket.
const socketPatience = 10 * time.Second

var errNoSemantics = errors.New("this needs OpenCode 2's semantic tree, which is not available here. Name the target by its text instead.")

// HasSemantics reports whether Nodes can work.
func (t *TUI) HasSemantics() bool { return t.socket.Load() != nil && !t.Ended() }

// Nodes lists the semantic nodes that are on the screen. The call has a limit
// of its own, not the step's, so that an unanswered one is never taken for an empty list.
func (t *TUI) Nodes() ([]opencode.Node, error) {
	if t.socket.Load() == nil {
		return nil, errNoSemantics
	}
	nodes, err := t.socket.Load().Nodes(t.run.ctx)
	if errors.Is(err, opencode.ErrSocket) {
		t.run.abort(err)
	}
	screen := find.Bounds(t.Screen())
	nodes = slices.DeleteFunc(nodes, func(n opencode.Node) bool { return !n.Box.Overlaps(screen) })
	for _, node := range nodes {
		if node.Element, node.Box = 0, (image.Rectangle{}); !slices.Contains(t.pastNodes, node) {
			t.pastNodes = append(t.pastNodes, node)
		}
	}
	return nodes, err
}

// PastNodes lists every semantic node that was ever seen.
func (t *TUI) PastNodes() []opencode.Node { return t.pastNodes }

// Prompt is where a screen's prompt box takes text, and whether any was typed there.
// It is empty for a program, and while no prompt box shows.
func (t *TUI) Prompt(screen *terminal.Screen) (box image.Rectangle, typed bool) {
	if t.run.look == nil {
		return box, false
	}
	return opencode.Prompt(screen)
}

// Watch shows every screen from now on to see, which must not block, until stop is called.
// A wait sees only the newest screen when it wakes.
func (t *TUI) Watch(see func(*terminal.Screen)) (stop func()) {
	t.watcher.Store(&see)
	return func() { t.watcher.Store(nil) }
}

// EverShowed reports whether any screen so far passed the test.
func (t *TUI) EverShowed(ctx context.Context, test func(*terminal.Screen) bool) (bool, error) {
	file, err := os.Open(t.recording.Path())
	if err != nil {
		return false, err
	}
	defer file.Close()
	header, recorded, err := cast.Read(file)
	if err != nil {
		return false, err
	}
	emulator := header.Emulator()
	var last *terminal.Screen
	for event, err := range recorded {
		if err != nil {
			return false, err
		}
		if timeout, ok := errors.AsType[timeoutError](context.Cause(ctx)); ok {
			return false, timeout.because("drive has not got through all that was on the screen earlier. Give this step a longer timeout, or have the program print less.")
		} else if ctx.Err() != nil {
			return false, context.Cause(ctx)
		}
		// One read can hold several frames, and each was on the screen.
		for frame := range event.Frames() {
			frame.Apply(emulator)
			if screen := emulator.Screen(); screen != last {
				if last = screen; test(screen) {
					return true, nil
				}
			}
		}
	}
	if t.recording.Extent().Cut {
		return false, fmt.Errorf("drive cannot tell what was on the screen earlier, because %w. Have the program print less.", cast.ErrCut)
	}
	return false, nil
}
