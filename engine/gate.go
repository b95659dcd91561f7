package engine

import (
	"context"

	"drive/engine/opencode"
)

// admit is the network's gate. It holds back those of a TUI's requests whose place among the others decides what the TUI shows.
func (r *Run) admit(ctx context.Context, request []byte) {
	client, err := r.API()
	if err != nil {
		return
	}
	if id := client.EarlySession(request); id != "" {
		r.awaitCreation(ctx, client, id)
	} else if client.GoesLast(request) {
		r.awaitOtherAnswers(ctx)
	}
}

// awaitCreation holds back a TUI's question about a session until the server has made that session.
// Which of the two requests is answered first would otherwise depend on the machine's load, and on jitter.
func (r *Run) awaitCreation(ctx context.Context, client *opencode.Client, id string) {
	if _, done := r.awaited.Load(id); done {
		return
	}
	// The session may never come.
	ctx, cancel := r.limit(ctx, restLimit+2*r.Network.Faults().Jitter)
	defer cancel()
	client.AwaitSession(ctx, id)
	if !r.Network.Faults().Blackhole { // That may be holding back the request that makes it.
		r.awaited.Store(id, true)
	}
}

// awaitOtherAnswers waits until the TUIs have dealt with the answers to all requests that are not held back.
func (r *Run) awaitOtherAnswers(ctx context.Context) {
	faults := r.Network.Faults()
	ctx, cancel := r.limit(ctx, restLimit+2*(faults.Latency+faults.Jitter))
	defer cancel()
	busy := func() bool { return r.Network.Moving() || r.anyBusy(r.openTUIs()) }
	_ = awaitQuiet(ctx, restLooks, restInterval, busy, func() bool { return false })
}
