package engine

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// pollInterval is for what cannot announce its changes: files and OpenCode's API.
const pollInterval = 30 * time.Millisecond

// NotYet is the error of a check that may still come true. It words the reason,
// to follow "waited 10s, but ", and is called only if time runs out.
type NotYet func() string

func (n NotYet) Error() string { return n() }

// NotYetf is a NotYet with a reason that is cheap to word.
func NotYetf(format string, args ...any) error {
	return NotYet(func() string { return fmt.Sprintf(format, args...) })
}

// Await calls check, now and whenever a screen, a request or a call changes,
// until it returns anything but NotYet.
func (b *Branch) Await(ctx context.Context, check func() error) error {
	return b.await(ctx, check, func() (<-chan struct{}, <-chan time.Time) { return b.changed.Next(), nil })
}

// Poll is Await for what does not announce its changes.
func (b *Branch) Poll(ctx context.Context, check func() error) error {
	return b.poll(ctx, pollInterval, check)
}

func (b *Branch) poll(ctx context.Context, interval time.Duration, check func() error) error {
	return b.await(ctx, check, func() (<-chan struct{}, <-chan time.Time) { return nil, time.After(interval) })
}

func (b *Branch) await(ctx context.Context, check func() error, next func() (<-chan struct{}, <-chan time.Time)) error {
	var reason NotYet
	for {
		changed, tick := next()
		death := b.unexpectedExit() // Before the check, which may be met by the target's last output.
		err := check()
		if notYet, ok := errors.AsType[NotYet](err); ok {
			reason = notYet
		} else if err == nil || ctx.Err() == nil || reason == nil {
			return err
		}
		if death != nil {
			return death
		}
		select {
		case <-changed:
		case <-tick:
		case <-ctx.Done():
		}
		if timeout, ok := errors.AsType[timeoutError](context.Cause(ctx)); ok {
			return b.Explain(timeout.because(reason()))
		} else if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
}
