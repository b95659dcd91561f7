package worker

import (
	"context"
	"errors"
	"sync"

	"drive/engine/wake"
)

// maxWaiting is the most bytes of prompts that may wait for their turn.
const maxWaiting = 16 << 20

// inbox sorts the caller's lines into prompts and answers. It never blocks the reader, since an answer may come behind any number of prompts.
type inbox struct {
	mu      sync.Mutex
	changed wake.Signal
	prompts []string
	waiting int
	// asking is set while a question is open; answer is "" until it has one.
	asking bool
	answer string
	closed bool
}

// locked runs a function under the lock, and gives its result.
func (b *inbox) locked(run func() bool) func() bool {
	return func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		return run()
	}
}

func (b *inbox) put(in input) error {
	defer b.changed.Notify()
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.asking && in.Type == "message":
		b.asking, b.answer = false, in.Content
	case b.waiting+len(in.Content) > maxWaiting:
		return errors.New("16 MB of earlier lines are still waiting. Send it again after a result.")
	default:
		b.prompts, b.waiting = append(b.prompts, in.Content), b.waiting+len(in.Content)
	}
	return nil
}

func (b *inbox) close() {
	defer b.changed.Notify()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
}

// next waits for a prompt. It gives "" once no more will come.
func (b *inbox) next(ctx context.Context) (prompt string, err error) {
	err = b.changed.Until(ctx, b.locked(func() bool {
		if len(b.prompts) == 0 {
			return b.closed
		}
		prompt, b.prompts[0] = b.prompts[0], ""
		b.prompts, b.waiting = b.prompts[1:], b.waiting-len(prompt)
		return true
	}))
	return prompt, err
}

// ask gives the first message after put has put a question, or "" if none will come. Only one may ask at a time.
func (b *inbox) ask(ctx context.Context, put func()) (answer string) {
	b.mu.Lock()
	b.asking, b.answer = true, ""
	b.mu.Unlock()
	put()
	_ = b.changed.Until(ctx, b.locked(func() bool { return !b.asking || b.closed }))
	b.mu.Lock()
	defer b.mu.Unlock()
	b.asking = false
	return b.answer
}
