package engine

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"

	"drive/engine/cast"
	"drive/engine/opencode"
	"drive/engine/terminal"
)

// send gives the program one piece of input, in a read of its own. A video shows it as the note says, if that has a Code.
func (t *TUI) send(ctx context.Context, note cast.Event, encode func(terminal.Modes) ([]byte, error)) error {
	if err := t.Rest(ctx); err != nil {
		return err
	}
	if t.Ended() {
		return t.lastWords(t.subject() + " has ended, so it takes no more input.")
	}
	if t.socket.Load() != nil && t.run.Plan.traits.Has(RecallsNodes) {
		if _, err := t.Nodes(); err != nil {
			return err
		}
	}
	data, err := encode(t.session.Modes())
	if err != nil {
		return err
	}
	if note.Code != "" {
		t.recording.Add(note.Code, note.Data)
	}
	if note.Code != cast.Key {
		t.presses = nil
	}
	t.settled = nil
	return t.session.Write(data)
}

// Press presses one key.
func (t *TUI) Press(ctx context.Context, key terminal.Key) error {
	if key.Name == "escape" {
		t.awaitInterruptible(ctx)
	}
	t.presses = append(t.presses, key)
	return t.press(ctx, cast.Event{Code: cast.Key, Data: key.String()}, key)
}

func (t *TUI) press(ctx context.Context, note cast.Event, key terminal.Key) error {
	return t.send(ctx, note, func(modes terminal.Modes) ([]byte, error) { return key.Encode(modes), nil })
}

// Paste pastes text.
func (t *TUI) Paste(ctx context.Context, text string) error {
	return t.send(ctx, cast.Event{}, func(modes terminal.Modes) ([]byte, error) { return terminal.Paste(text, modes), nil })
}

// Type types text. In OpenCode, its newlines and tabs become part of the message instead of acting as keys.
func (t *TUI) Type(ctx context.Context, text string) error {
	pieces := []opencode.Keystrokes{{Text: text}}
	if t.run.look != nil {
		pieces = opencode.Typing(strings.ReplaceAll(text, "\r\n", "\n"))
	}
	for _, piece := range pieces {
		if err := t.send(ctx, cast.Event{}, func(modes terminal.Modes) ([]byte, error) {
			if piece.Paste {
				return terminal.Paste(piece.Text, modes), nil
			}
			return []byte(piece.Text), nil
		}); err != nil {
			return err
		}
	}
	return nil
}

// Submit types text and presses Enter.
func (t *TUI) Submit(ctx context.Context, text string) error {
	if err := t.Type(ctx, text); err != nil {
		return err
	}
	enter, _ := terminal.ParseKey("enter")
	return t.press(ctx, cast.Event{}, enter)
}

// Mouse sends one mouse event. A move while a button is down is a drag.
func (t *TUI) Mouse(ctx context.Context, event terminal.Mouse) error {
	if size := t.Screen().Size; event.X >= size.Cols || event.Y >= size.Rows {
		return fmt.Errorf("x: %d, y: %d is outside the screen, whose last cell is x: %d, y: %d.", event.X, event.Y, size.Cols-1, size.Rows-1)
	}
	t.pointer = image.Pt(event.X, event.Y)
	switch event.Action {
	case terminal.MouseDown:
		t.button = event.Button
	case terminal.MouseUp:
		t.button = terminal.NoButton
	case terminal.MouseMove:
		event.Button = t.button
	}
	return t.send(ctx, cast.Event{Code: cast.Pointer, Data: cast.PointerData(event)}, event.Encode)
}

// Pointer is where the mouse was last.
func (t *TUI) Pointer() image.Point { return t.pointer }

// Resize changes the current terminal's size. OpenCode redraws only after a
// delay of its own, so the step waits for that.
func (b *Branch) Resize(ctx context.Context, size terminal.Size) error {
	t, err := b.TUI()
	if err != nil || t.Screen().Size == size {
		return err
	}
	if _, err := b.Settle(ctx, Still); err != nil {
		return err
	}
	t.settled = nil
	if err := t.setSize(size); err != nil || b.look == nil {
		return err
	}
	cropped := t.Screen()
	return b.Await(ctx, func() error {
		if t.Screen() == cropped {
			return NotYetf("OpenCode has not redrawn its screen.")
		}
		return nil
	})
}

func (t *TUI) setSize(size terminal.Size) error {
	t.recording.Add(cast.Resize, size.String())
	return t.session.Resize(size)
}

// Focus gives the keyboard to the smallest focusable element over a cell.
func (t *TUI) Focus(x, y int) error {
	if t.socket.Load() == nil {
		return errNoSemantics
	}
	elements, err := t.socket.Load().Elements(t.run.ctx)
	if err != nil {
		return err
	}
	element, found := opencode.FocusableAt(elements, x, y)
	if !found {
		return errors.New(`that target cannot take the focus. To activate it, use "click".`)
	}
	t.settled = nil
	return t.socket.Load().Focus(t.run.ctx, element.Num)
}
