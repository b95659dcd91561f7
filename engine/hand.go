package engine

import (
	"sync"

	"drive/engine/cast"
)

// hand is the state of what a person gives a TUI.
type hand struct {
	mu     sync.Mutex
	reader GestureReader
	typing bool
}

// Input passes on what a person's terminal sent, at once and as it is. It may be called while a step runs.
// The recording gets the presses and the mouse, but no text, nor the keys that correct and submit it.
func (t *TUI) Input(input []byte) error {
	h := &t.hand
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, g := range h.reader.Read(string(input)) {
		switch {
		case g.Mouse != nil:
			t.recording.Add(cast.Pointer, cast.PointerData(*g.Mouse))
		case g.Key == nil:
			h.typing = h.typing || g.Text != ""
		case h.typing && g.Key.Name == "backspace":
		case h.typing && g.Key.Name == "enter":
			h.typing = false
		default:
			h.typing = false
			t.recording.Add(cast.Key, g.Key.String())
		}
	}
	return t.session.Write(input)
}
