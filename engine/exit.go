package engine

import (
	"context"
	"fmt"
)

// watch aborts the run when the process ends, unless some step may be waiting for that.
func (t *TUI) watch() {
	<-t.session.Exited()
	if !t.mayExit.Load() && !t.run.Plan.traits.Has(ExpectsExit) {
		t.run.abort(t.death())
	}
	t.run.changed.Notify()
}

// Ended reports whether the process has ended. It may be called while a step runs.
func (t *TUI) Ended() bool {
	select {
	case <-t.session.Exited():
		return true
	default:
		return false
	}
}

func (t *TUI) subject() string {
	switch {
	case t.run.look == nil:
		return "the program"
	case t.Name == FirstTUI:
		return "OpenCode's TUI"
	}
	return fmt.Sprintf("the TUI %q", t.Name)
}

func (t *TUI) death() error {
	code := t.session.ExitCode()
	return t.lastWords(fmt.Sprintf(`%s ended, with exit code %d. If it is meant to, add "waitForExit: %d" at the point where it does.`, t.subject(), code, code))
}

func (t *TUI) lastWords(message string) error {
	if stderr := t.stderr.LastLines(10); stderr != "" {
		message += "\nThe last that it printed:\n" + stderr
	}
	return explained{fmt.Errorf("%s\nIts last screen:\n%s", message, t.picture())}
}

// unexpectedExit describes a process that has ended and that no step has waited for, if there is one.
func (r *Run) unexpectedExit() error {
	for _, tui := range r.openTUIs() {
		if tui.Ended() {
			return tui.death()
		}
	}
	return nil
}

// AwaitExit waits until the current TUI's process has ended with that code.
func (b *Branch) AwaitExit(ctx context.Context, code int) error {
	t, err := b.TUI()
	if err != nil {
		return err
	}
	if err := b.Await(ctx, func() error {
		if !t.Ended() {
			return NotYetf("%s is still running.", t.subject())
		}
		return nil
	}); err != nil {
		return err
	}
	if got := t.session.ExitCode(); got != code {
		return t.lastWords(fmt.Sprintf("%s ended with exit code %d, not %d.", t.subject(), got, code))
	}
	t.mayExit.Store(true)
	return nil
}
