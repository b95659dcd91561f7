package sandbox

import (
	"maps"
	"net"
	"net/http"
	"slices"
	"sync"
)

const maxRefusedHosts = 100

// guard is an HTTP proxy that forwards nothing.
type guard struct {
	url    string
	server http.Server

	mu    sync.Mutex
	hosts map[string]bool
}

func startGuard() (*guard, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	g := &guard{url: "http://" + listener.Addr().String(), hosts: map[string]bool{}}
	g.server.Handler = g
	go func() { _ = g.server.Serve(listener) }()
	return g, nil
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	if host := r.URL.Hostname(); host != "" && len(g.hosts) < maxRefusedHosts {
		g.hosts[host] = true
	}
	g.mu.Unlock()
	http.Error(w, `drive keeps this scenario off the internet. Add "internet: true" to allow it.`, http.StatusForbidden)
}

func (g *guard) refused() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Sorted(maps.Keys(g.hosts))
}

func (g *guard) forget() {
	g.mu.Lock()
	defer g.mu.Unlock()
	clear(g.hosts)
}

func (g *guard) close() { _ = g.server.Close() }
