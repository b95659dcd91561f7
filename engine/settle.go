package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"drive/engine/compare"
	"drive/engine/opencode"
	"drive/engine/proc"
	"drive/engine/terminal"
)

// A screen is still once it has not changed during a number of looks at which
// nothing had work to do. Counting only those looks makes stillness mean the
// same on a busy machine, where a screen also stands still for lack of a core.
const (
	lookInterval = 15 * time.Millisecond
	stillLooks   = 6
	// stillAnyway is the CPU time after which work that does not show is taken for a background task.
	stillAnyway = 2 * time.Second
)

// Calm is what a wait for a settled screen asks of OpenCode.
type Calm int

// The degrees of calm.
const (
	// Still asks only that the screen does not change.
	Still Calm = iota
	// Paused also asks that OpenCode is idle, unless it waits for the scenario at a hold or in a call,
	// and that it has shown what it adds to a running call after a while.
	Paused
	// Idle asks that OpenCode has finished its turn or waits for the user.
	Idle
	// Stalled is Paused, but also accepts a request that has no reply, and a scripted pause.
	Stalled
	// ended is for a scenario's end, when nothing more happens without another step.
	// It is Paused, but also accepts a request that has no reply, and a screen that moves.
	ended
)

// settling is one wait for a settled screen.
type settling struct {
	*Branch
	calm  Calm
	looks int
	masks []compare.Mask

	raw, masked *terminal.Screen
	// workAtChange is the CPU time that the target had used when the screen last changed.
	workAtChange time.Duration
	quiet        int
	hintDue      time.Time
	// uncalm is why OpenCode was not calm when last asked. It says more than that the screen changes.
	uncalm error
}

// SettleTurn is Settle for a check of what OpenCode does, since its server works on after "waitForExit".
func (b *Branch) SettleTurn(ctx context.Context, calm Calm) error {
	_, err := b.Settle(ctx, calm)
	if err == nil && b.tui != nil && b.tui.mayExit.Load() && b.look != nil {
		_, err = (&Branch{Run: b.Run}).Settle(ctx, calm)
	}
	return err
}

// Settle waits until the current screen, if there is one, has settled, and returns it. That of an ended TUI has.
func (b *Branch) Settle(ctx context.Context, calm Calm) (*terminal.Screen, error) {
	return b.settle(ctx, calm, stillLooks, nil)
}

// settle takes no notice of changes under the masks.
func (b *Branch) settle(ctx context.Context, calm Calm, looks int, masks []compare.Mask) (*terminal.Screen, error) {
	if t := b.tui; t != nil {
		if t.Ended() {
			return t.Screen(), nil
		}
		if err := t.Rest(ctx); err != nil {
			return nil, err
		}
		if t.settled == t.Screen() && looks == stillLooks {
			looks = 1 // Nothing has happened since the last time.
		}
	}
	if !proc.SeesWork {
		looks *= 3
	}
	s := &settling{Branch: b, calm: calm, looks: looks, masks: masks}
	s.workAtChange = s.work()
	if err := b.poll(ctx, lookInterval, func() error { return s.look(ctx) }); err != nil {
		return nil, err
	}
	if b.tui != nil && calm != Still && !b.waitsForScenario(Stalled) {
		b.tui.settled = s.raw
	}
	return s.raw, nil
}

func (s *settling) look(ctx context.Context) error {
	if s.tui != nil && s.tui.Ended() {
		s.raw = s.tui.Screen()
		return nil
	}
	if s.screenChanged() && s.calm != ended {
		s.quiet, s.workAtChange, s.looks = 0, s.work(), max(s.looks, stillLooks)
	}
	if s.calm != Still && s.Model.Streaming() && (s.calm != Stalled || !s.Model.Pausing()) {
		s.quiet = 0
		return NotYetf("the model is still sending its reply.")
	}
	restless := NotYetf(`the screen keeps changing. If a part of it always moves, hide that part with "mask".`)
	if s.inTransit() || s.busy() && s.work()-s.workAtChange < stillAnyway {
		s.quiet = max(0, s.quiet-1)
		return cmp.Or(s.uncalm, restless)
	}
	// OpenCode must be calm before the quiet looks, so that the TUI has had time to show it, and after.
	if s.quiet == 0 || s.quiet >= s.looks {
		if s.uncalm = s.checkCalm(ctx); s.uncalm != nil {
			s.quiet = 0
			return s.uncalm
		}
	}
	if s.quiet++; s.quiet > s.looks {
		return nil
	}
	return restless
}

func (s *settling) screenChanged() bool {
	if s.tui == nil || s.tui.Screen() == s.raw {
		return false
	}
	before := s.masked
	s.raw = s.tui.Screen()
	s.masked = s.mask(s.raw, s.masks)
	return before != nil && !slices.EqualFunc(before.Rows, s.masked.Rows, slices.Equal)
}

func (s *settling) busy() bool { return s.serverBusy() || s.tui != nil && s.tui.busy() }

// work is the CPU time of the processes that can change the screen.
func (s *settling) work() (total time.Duration) {
	for _, pid := range s.pids(s.tui) {
		total += proc.Worked(pid)
	}
	return total
}

func (r *Run) waitsForScenario(calm Calm) bool {
	return calm != Idle && len(r.Model.Held())+len(r.Tools.Open()) > 0 ||
		calm >= Stalled && len(r.Model.Waiting()) > 0 ||
		calm == Stalled && r.Model.Pausing()
}

func (s *settling) checkCalm(ctx context.Context) error {
	if s.calm == Still {
		return nil
	}
	working := NotYetf("OpenCode has not finished its turn.")
	waits := s.waitsForScenario(s.calm)
	if !waits && len(s.Model.Waiting())+len(s.Model.Held()) > 0 {
		return working
	}
	_, client := s.host.running()
	if client == nil {
		return nil
	}
	if !waits {
		switch activity, err := client.Activity(ctx); {
		case err != nil || activity == opencode.Idle:
			return err
		case activity == opencode.Working:
			return working
		}
	}
	if s.calm != Paused {
		return nil
	}
	if time.Until(s.hintDue) <= 0 {
		due, err := client.HintDue(ctx)
		if s.hintDue = due; err != nil {
			return err
		}
	}
	if time.Until(s.hintDue) > 0 {
		return NotYetf("OpenCode is about to add a hint to the running call.")
	}
	return nil
}

// TrySettle is SettleTurn with a short limit of its own, and reports whether that was enough.
func (b *Branch) TrySettle(ctx context.Context, calm Calm, limit time.Duration) bool {
	ctx, cancel := b.limit(ctx, limit)
	defer cancel()
	return b.SettleTurn(ctx, calm) == nil
}
