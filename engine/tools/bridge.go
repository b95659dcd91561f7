// Package tools is drive's end of the tool bridge: a plugin inside OpenCode
// asks it which tools to take over, and hands it their calls.
package tools

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"drive/engine/events"
	"drive/engine/wake"
)

// Tool is a tool that the scenario controls.
type Tool struct {
	Name string `json:"name"`
	// Builtin tools keep OpenCode's own description and schema.
	Builtin      bool           `json:"builtin"`
	Description  string         `json:"description"`
	InputSchema  map[string]any `json:"inputSchema,omitempty"`
	OutputSchema map[string]any `json:"outputSchema,omitempty"`
	// Answer, if set, settles each call by itself.
	Answer func(context.Context, *Call) Update `json:"-"`
}

// Names translates between a scenario's tool calls and OpenCode's.
type Names interface {
	NativeCall(tool string, input map[string]any) (string, map[string]any)
	ScenarioCall(tool string, input map[string]any) (string, map[string]any)
}

// Bridge holds the controlled tools and their calls.
type Bridge struct {
	names   Names
	changed *wake.Signal
	log     *events.Log

	mu    sync.Mutex
	tools []Tool
	// version counts tool sets; applied is the newest one that the plugin has in force.
	version, applied int
	calls            []*Call
}

// New makes a bridge that notifies changed whenever a call starts or ends.
func New(tools []Tool, names Names, changed *wake.Signal, log *events.Log) *Bridge {
	return &Bridge{tools: tools, version: 1, names: names, changed: changed, log: log}
}

// Mount serves the plugin's requests.
func (b *Bridge) Mount(mux *http.ServeMux) {
	mux.HandleFunc("GET /tools", b.serveTools)
	mux.HandleFunc("POST /call", b.serveCall)
}

// Attach replaces the added tools, and returns the version of the new set.
func (b *Bridge) Attach(added []Tool) (version int) {
	b.change(func() {
		builtins := slices.DeleteFunc(slices.Clone(b.tools), func(t Tool) bool { return !t.Builtin })
		b.tools = slices.Concat(builtins, added)
		b.version++
		version = b.version
	})
	return version
}

// Applied is the version of the newest set that OpenCode offers.
func (b *Bridge) Applied() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.applied
}

// Tool finds a controlled tool.
func (b *Bridge) Tool(name string) (Tool, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if i := slices.IndexFunc(b.tools, func(t Tool) bool { return t.Name == name }); i >= 0 {
		return b.tools[i], true
	}
	return Tool{}, false
}

// serveTools answers once there is a newer set than the one that the plugin has applied.
func (b *Bridge) serveTools(w http.ResponseWriter, r *http.Request) {
	applied, _ := strconv.Atoi(r.URL.Query().Get("applied"))
	b.change(func() { b.applied = max(b.applied, applied) })
	var set struct {
		Version int    `json:"version"`
		Tools   []Tool `json:"tools"`
	}
	if b.until(r.Context(), func() bool {
		set.Version, set.Tools = b.version, append([]Tool{}, b.tools...)
		return set.Version > applied
	}) != nil {
		return
	}
	for i, tool := range set.Tools {
		set.Tools[i].Name, _ = b.names.NativeCall(tool.Name, nil)
	}
	_ = json.NewEncoder(w).Encode(set)
}

func (b *Bridge) change(apply func()) {
	b.mu.Lock()
	apply()
	b.mu.Unlock()
	b.changed.Notify()
}

func (b *Bridge) until(ctx context.Context, done func() bool) error {
	return b.changed.Until(ctx, func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		return done()
	})
}
