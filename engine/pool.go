package engine

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"drive/engine/events"
	"drive/engine/opencode"
	"drive/engine/proc"
)

const (
	// A server grows with each scenario, and is replaced at either of these.
	maxServerMemory = 600 << 20
	maxServerUses   = 50
	cleanLimit      = 10 * time.Second
)

// Pool keeps servers warm between scenarios that cannot tell. Each serves one
// scenario at a time, in the same sandbox, emptied in between. Its zero value is ready to use.
type Pool struct {
	mu   sync.Mutex
	idle []*host
}

func (p *Pool) take() *host {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	h := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return h
}

func (p *Pool) put(h *host) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, h)
}

// Close ends the servers that wait in the pool.
func (p *Pool) Close() {
	for h := p.take(); h != nil; h = p.take() {
		h.close()
	}
}

// SharesServer reports whether the scenario can neither tell a warm server from a new one, nor leave a mark on it.
func (p *Plan) SharesServer() bool {
	h := p.Header
	if !p.UsesOpenCode() || p.traits.Has(ChangesServer) || h.Home.From != "" || len(h.Home.Files)+len(h.Env) > 0 ||
		h.Internet || h.Launch == "manual" || h.OpenCode.Database == "file" || opencode.LoadsCode(h.Config) {
		return false
	}
	for name := range h.Project.Files {
		if top, _, _ := strings.Cut(string(name), "/"); slices.Contains(opencode.ProjectSettings, top) {
			return false
		}
	}
	return h.Project.From == "" || !slices.ContainsFunc(opencode.ProjectSettings, func(name string) bool {
		_, err := os.Lstat(filepath.Join(string(h.Project.From), name))
		return err == nil
	})
}

func (r *Run) pooled() bool {
	return r.options.Pool != nil && r.Plan.UsesOpenCode() && r.options.Install.Line.Abilities().Forget
}

func (r *Run) sharesServer() bool { return r.pooled() && !r.options.Keep && r.Plan.SharesServer() }

// lease gives the run a warm host or a new one. A warm one that it cannot use
// makes room, so that there are never more servers than scenarios at once.
func (r *Run) lease() (*host, error) {
	if !r.pooled() {
		return newHost()
	}
	if h := r.options.Pool.take(); h != nil {
		if r.sharesServer() && h.alive() {
			return h, nil
		}
		h.close()
	}
	return newHost()
}

// release ends the run's use of its host.
func (r *Run) release(passed bool) {
	switch h := r.host; {
	case r.options.Keep:
		h.kill()
		h.box.Keep()
		r.addArtifact(events.Sandbox, h.box.Root)
	case passed && r.sharesServer() && h.clean():
		r.options.Pool.put(h)
	default:
		h.close()
	}
}

// clean makes the host as good as new, and reports whether that worked and was worth it.
func (h *host) clean() bool {
	server, client := h.running()
	if h.uses++; server == nil || h.uses >= maxServerUses || proc.Memory(server.Pid()) > maxServerMemory || opencode.HasHelpers(h.box) {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), cleanLimit)
	defer cancel()
	if client.Forget(ctx) != nil || h.box.Reset(server.Pid()) != nil {
		return false
	}
	server.Log.Reset()
	h.logs = nil
	return true
}
