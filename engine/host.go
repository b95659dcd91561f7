package engine

import (
	"crypto/rand"
	"strings"
	"sync"

	"drive/engine/opencode"
	"drive/engine/sandbox"
)

// host is a sandbox and the server in it, which may outlast one run.
type host struct {
	box      *sandbox.Sandbox
	password string
	// env is added to the environment of what runs in it.
	env []string
	// uses counts the runs that it has served.
	uses int

	mu sync.Mutex
	// server is nil while none is meant to be running.
	server *opencode.Server
	client *opencode.Client
	// logs are those of every server that this run has used.
	logs []*opencode.Server
}

func newHost() (*host, error) {
	box, err := sandbox.New()
	if err != nil {
		return nil, err
	}
	return hostIn(box), nil
}

func hostIn(box *sandbox.Sandbox) *host { return &host{box: box, password: rand.Text()} }

func (h *host) running() (*opencode.Server, *opencode.Client) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.server, h.client
}

// disown makes the server's end an expected one, and returns it or nil.
func (h *host) disown() *opencode.Server {
	h.mu.Lock()
	defer h.mu.Unlock()
	server := h.server
	h.server, h.client = nil, nil
	return server
}

func (h *host) log() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	var log strings.Builder
	for _, server := range h.logs {
		log.WriteString(server.Log.String())
	}
	return log.String()
}

func (h *host) alive() bool {
	server, _ := h.running()
	select {
	case <-server.Exited():
		return false
	default:
		return true
	}
}

func (h *host) kill() {
	if server := h.disown(); server != nil {
		server.Kill()
	}
}

func (h *host) close() {
	h.kill()
	h.box.Close()
}
