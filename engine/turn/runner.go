// Package turn runs whole turns in OpenCode's sessions over its HTTP API, the same on every line.
package turn

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"drive/engine/opencode"
	"drive/engine/wake"
)

// Runner runs the turns of one project on one server, any number at once.
type Runner struct {
	client *opencode.Client
	agents []opencode.Agent
	// brokenMCP has, by name, why an MCP server offers no tools.
	brokenMCP map[string]string
	// alive ends, with the reason as its cause, when the server's updates do.
	alive context.Context
	end   context.CancelCauseFunc

	mu sync.Mutex
	// inboxes are those of the turns under way, by session. freed is notified when one ends.
	inboxes map[string]*inbox
	freed   wake.Signal
	// roots has, for each subagent's session, the one whose turn started it.
	roots map[string]string
}

// inbox holds a turn's updates, so that a slow turn delays no other.
type inbox struct {
	updates []opencode.Update
	filled  wake.Signal
}

// Start waits until the project's plugins and MCP servers are ready. ctx limits only that.
func Start(ctx context.Context, client *opencode.Client) (_ *Runner, err error) {
	r := &Runner{client: client, inboxes: map[string]*inbox{}, roots: map[string]string{}}
	if r.agents, err = client.Agents(ctx); err != nil {
		return nil, err
	}
	if r.brokenMCP, err = client.MCPFailures(ctx); err != nil {
		return nil, err
	}
	r.alive, r.end = context.WithCancelCause(context.Background())
	defer context.AfterFunc(ctx, r.Close)()
	stream, err := client.Subscribe(r.alive)
	if err != nil {
		r.Close()
		return nil, err
	}
	go r.distribute(stream)
	return r, nil
}

// Close ends the runner. Turns that are under way fail.
func (r *Runner) Close() { r.end(nil) }

// Err is why the runner can run no more turns, or nil.
func (r *Runner) Err() error { return context.Cause(r.alive) }

// AfterEnd is context.AfterFunc for the moment at which Err is set.
func (r *Runner) AfterEnd(f func()) (stop func() bool) { return context.AfterFunc(r.alive, f) }

func (r *Runner) distribute(stream *opencode.Stream) {
	for {
		updates, err := stream.Next()
		if err != nil {
			r.end(err)
			return
		}
		for _, update := range updates {
			r.deliver(update)
		}
	}
}

// deliver passes on only the asks of a subagent, which nobody else would settle.
func (r *Runner) deliver(u opencode.Update) {
	r.mu.Lock()
	defer r.mu.Unlock()
	session := u.Session
	if root, isSubagent := r.roots[session]; isSubagent && (u.Kind == opencode.Asked || u.Kind == opencode.Spawned) {
		session = root
	}
	switch in := r.inboxes[session]; {
	case in == nil || u.Kind == opencode.Noticed:
	case u.Kind == opencode.Spawned:
		r.roots[u.ID] = session
	default:
		in.updates = append(in.updates, u)
		in.filled.Notify()
	}
}

// occupy waits until no other turn has the session, and collects its updates until leave is called.
func (r *Runner) occupy(ctx context.Context, session string) (in *inbox, leave func(), err error) {
	in = &inbox{}
	err = r.freed.Until(ctx, func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.inboxes[session] == nil {
			r.inboxes[session] = in
		}
		return r.inboxes[session] == in
	})
	return in, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.inboxes, session)
		r.freed.Notify()
	}, err
}

func (r *Runner) next(ctx context.Context, in *inbox) (u opencode.Update, err error) {
	err = in.filled.Until(ctx, func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(in.updates) == 0 {
			return false
		}
		u, in.updates = in.updates[0], in.updates[1:]
		return true
	})
	return u, err
}

// findAgent finds one of OpenCode's agents; "" is the default one.
func (r *Runner) findAgent(name string) (opencode.Agent, error) {
	if len(r.agents) == 0 {
		return opencode.Agent{}, errors.New(`OpenCode's settings disable every agent. Enable one, such as "build".`)
	}
	var names []string
	for _, agent := range r.agents {
		if name == "" || agent.Name == name {
			return agent, nil
		}
		names = append(names, agent.Name)
	}
	slices.Sort(names)
	return opencode.Agent{}, fmt.Errorf("OpenCode has no agent called %q. It has: %s.", name, strings.Join(names, ", "))
}

var notInToolName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// Offering is the rules with which an agent is offered these tools and no others.
// It refuses a tool of an MCP server that is not connected.
func (r *Runner) Offering(agent string, tools []string) ([]opencode.Rule, error) {
	for server, reason := range r.brokenMCP {
		for _, tool := range tools {
			if strings.HasPrefix(tool, notInToolName.ReplaceAllString(server, "_")+"_") {
				return nil, fmt.Errorf("the tool %s is not there, because OpenCode could not connect to the MCP server %q: %s", tool, server, reason)
			}
		}
	}
	found, err := r.findAgent(agent)
	return found.Offering(tools), err
}

// Confining is opencode.Agent.Confining for the default agent.
func (r *Runner) Confining(tools []string) ([]opencode.Rule, error) {
	found, err := r.findAgent("")
	return found.Confining(tools), err
}
