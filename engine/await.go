package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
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

// explained is an error that already shows the state of the run.
type explained struct{ error }

// Explain adds to an error what was waiting, and the screen.
func (b *Branch) Explain(err error) error {
	lines := []string{err.Error()}
	for _, request := range b.Model.Waiting() {
		lines = append(lines, b.unanswered(request))
	}
	for _, hold := range b.Model.Held() {
		lines = append(lines, fmt.Sprintf(`A reply stands at the hold %q. To let it go on, add "release: %s" before this step.`, hold.Name, hold.Name))
	}
	for _, call := range b.Tools.Open() {
		lines = append(lines, fmt.Sprintf(`A call of %s is waiting for "succeed" or "fail". Its input: %s`, call.Tool, b.Clip(call.InputJSON())))
	}
	if hosts := b.host.box.RefusedHosts(); len(hosts) > 0 {
		lines = append(lines, fmt.Sprintf(`These hosts were refused, since the scenario does not have "internet: true": %s`, strings.Join(hosts, ", ")))
	}
	if b.tui != nil {
		lines = append(lines, "The screen:", b.tui.picture())
	}
	return explained{errors.New(strings.Join(lines, "\n"))}
}

// Clip shortens text for a message. Secrets go first, so that no half of one is left.
func (r *Run) Clip(text string) string {
	const most = 400
	if runes := []rune(r.secrets.hide(text)); len(runes) > most {
		return string(runes[:most*3/4]) + " … " + string(runes[len(runes)-most/4:])
	}
	return r.secrets.hide(text)
}

// Quote is Clip in quotation marks, on one line.
func (r *Run) Quote(text string) string { return fmt.Sprintf("%q", r.Clip(text)) }
