package engine

import "drive/engine/opencode"

// Socket is the TUI's semantic socket.
func (t *TUI) Socket() *opencode.Socket { return t.socket.Load() }

// Pid is that of the TUI's process.
func (t *TUI) Pid() int { return t.session.Pid() }

// ServerPid tells one server from another.
func (r *Run) ServerPid() int {
	server, _ := r.host.running()
	return server.Pid()
}
