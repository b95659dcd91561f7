package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"

	"drive/engine/events"
	"drive/engine/verbatim"
)

// Status is where a call stands.
type Status string

// A call is Open until it settles, once, into one of the others.
const (
	Open      Status = "open"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Update is news of a call. With the status Open it is progress.
type Update struct {
	Status Status `json:"status"`
	// Output is what the tool prints, or why it failed.
	Output     string         `json:"output"`
	Metadata   map[string]any `json:"metadata,omitempty"`
	Exit       int            `json:"exit"`
	Structured any            `json:"structured,omitempty"`
	Content    []Content      `json:"content,omitempty"`
}

// Content is a piece of a result: text, or a file as a data URI.
type Content struct {
	Type string `json:"type"`
	Text string `json:"text,omitempty"`
	URI  string `json:"uri,omitempty"`
	Mime string `json:"mime,omitempty"`
	Name string `json:"name,omitempty"`
}

// Call is one call of a controlled tool, in the scenario's names.
type Call struct {
	ID    string
	Tool  string
	Input map[string]any
	// Session is the id of the OpenCode session that made the call.
	Session string

	bridge *Bridge
	status Status
	taken  bool
	unsent []Update
}

// InputJSON is the call's input on one line.
func (c *Call) InputJSON() string { return string(verbatim.Line(c.Input)) }

// Status tells where the call stands.
func (c *Call) Status() Status {
	c.bridge.mu.Lock()
	defer c.bridge.mu.Unlock()
	return c.status
}

// Update reports progress or settles the call. It fails if the call has ended.
func (c *Call) Update(update Update) (err error) {
	c.bridge.change(func() {
		if c.status != Open {
			err = fmt.Errorf(`this call of %[1]s has already %[2]s, and a call ends only once. If you mean the next call, add "take: %[1]s" before this step.`, c.Tool, pastTense(c.status))
			return
		}
		c.status, c.unsent = update.Status, append(c.unsent, update)
		if c.status != Open {
			c.bridge.log.Add(events.Event{Settled: &events.ToolEnd{ID: c.ID, Status: string(c.status), Output: update.Output}})
		}
	})
	return err
}

func pastTense(status Status) string {
	if status == Cancelled {
		return "been cancelled by OpenCode"
	}
	return string(status)
}

// Open lists the calls that have not ended, oldest first.
func (b *Bridge) Open() []*Call {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(b.calls), func(c *Call) bool { return c.status != Open })
}

// Take hands out the oldest call that fits and was not handed out before, or nil.
// fits runs under the bridge's lock, so it may read only a call's fields.
func (b *Bridge) Take(fits func(*Call) bool) *Call {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, call := range b.calls {
		if !call.taken && fits(call) {
			call.taken = true
			return call
		}
	}
	return nil
}

// CancelOpen ends every open call, as the death of OpenCode's server does.
func (b *Bridge) CancelOpen() {
	for _, call := range b.Open() {
		_ = call.Update(Update{Status: Cancelled})
	}
}

// serveCall streams a call's updates as lines of JSON. The plugin cancels it by hanging up.
func (b *Bridge) serveCall(w http.ResponseWriter, r *http.Request) {
	call := &Call{bridge: b, status: Open}
	body, err := io.ReadAll(r.Body) // net/http notices a hang-up only after the body's end.
	if err = cmp.Or(err, verbatim.Decode(body, call)); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	call.Tool, call.Input = b.names.ScenarioCall(call.Tool, call.Input)
	b.log.Add(events.Event{Call: &events.ToolCall{ID: call.ID, Tool: call.Tool, Input: call.InputJSON()}})
	if tool, _ := b.Tool(call.Tool); tool.Answer != nil {
		_ = call.Update(tool.Answer(r.Context(), call))
	}
	b.change(func() { b.calls = append(b.calls, call) })

	for status := Open; status == Open; {
		var updates []Update
		if b.until(r.Context(), func() bool {
			updates, call.unsent, status = call.unsent, nil, call.status
			return len(updates) > 0
		}) != nil {
			_ = call.Update(Update{Status: Cancelled})
			return
		}
		for _, update := range updates {
			_ = json.NewEncoder(w).Encode(update)
		}
		_ = http.NewResponseController(w).Flush()
	}
}
