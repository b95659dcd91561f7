package engine

import (
	"context"
	"fmt"
	"time"

	"drive/engine/proc"
	"drive/engine/wake"
)

// maxStretch bounds how far a busy machine can stretch a time limit.
const maxStretch = 4

// timeoutError is the cause of a context whose time limit has passed.
type timeoutError struct{ limit time.Duration }

func (t timeoutError) Error() string { return fmt.Sprintf("waited %s in vain.", t.limit) }

func (t timeoutError) because(reason string) error {
	return fmt.Errorf("waited %s, but %s", t.limit, reason)
}

// limitedKey marks a context that has a time limit.
type limitedKey struct{}

// limit derives a context that ends with the run or, unless limit is 0, after
// the scaled limit. Time in which the target waited for a core does not count:
// that is the machine's doing, and would fail a scenario only on a busy day.
func (r *Run) limit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	detach := context.AfterFunc(r.ctx, func() { cancel(context.Cause(r.ctx)) })
	release := func() { detach(); cancel(nil) }
	if limit = r.Scale(limit); limit == 0 {
		return ctx, release
	}
	start, starved := time.Now(), r.starvation()
	go func() {
		for left := limit; left > time.Millisecond; left = min(limit+starved(), maxStretch*limit) - time.Since(start) {
			if wake.Sleep(ctx, left) != nil {
				return
			}
		}
		cancel(timeoutError{limit})
	}()
	return context.WithValue(ctx, limitedKey{}, true), release
}

// starvation starts a stopwatch of the longest time that one of the run's
// processes, those that start later too, has waited for a core.
func (r *Run) starvation() func() time.Duration {
	before := map[int]time.Duration{}
	for _, pid := range r.pids(r.openTUIs()...) {
		before[pid] = proc.Starved(pid)
	}
	return func() (longest time.Duration) {
		for _, pid := range r.pids(r.openTUIs()...) {
			longest = max(longest, proc.Starved(pid)-before[pid])
		}
		return longest
	}
}

// Limit gives a part of an Unhurried step the time that a whole step usually has.
func (r *Run) Limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if ctx.Value(limitedKey{}) != nil {
		return ctx, func() {}
	}
	return r.limit(ctx, r.Header.Timeout)
}

// Scale stretches a time limit as -timeout-scale asks.
func (r *Run) Scale(limit time.Duration) time.Duration {
	return time.Duration(float64(limit) * r.options.TimeScale)
}
