package engine

import (
	"encoding/json"
	"errors"
	"os"

	"drive/engine/opencode"
)

// The methods in this file may be called while a step runs.

// Quit reports whether the process has ended though no step waited for that, and with which code.
func (t *TUI) Quit() (code int, quit bool) {
	if !t.Ended() || t.mayExit.Load() {
		return 0, false
	}
	return t.session.ExitCode(), true
}

// Ask makes one call on the semantic socket, and gives the result without secrets.
func (t *TUI) Ask(method string, params any) (json.RawMessage, error) {
	socket := t.socket.Load()
	if socket == nil {
		return nil, errors.New("this needs OpenCode 2's semantic socket, which is not available here. To read the screen, use -screen.")
	}
	var result json.RawMessage
	if err := socket.Call(t.run.ctx, method, params, &result); err != nil {
		return nil, err
	}
	return t.run.HideInJSON(result), nil
}

// Parts lists the semantic nodes and the interactive elements, as far as the TUI tells of them.
func (t *TUI) Parts() (nodes []opencode.Node, elements []opencode.Element) {
	if socket := t.socket.Load(); socket != nil {
		nodes, _ = socket.Nodes(t.run.ctx)
		elements, _ = socket.Elements(t.run.ctx)
	}
	return nodes, elements
}

// discard deletes a closed TUI's own recording.
func (t *TUI) discard() bool { return os.Remove(t.recording.Path()) == nil }
