package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"drive/engine/find"
	"drive/engine/opencode"
	"drive/engine/proc"
	"drive/engine/wake"
)

const (
	// restInterval and restLooks say how a program is seen to have dealt with its input.
	restInterval = 4 * time.Millisecond
	restLooks    = 3
	// busyInterval spares drive some looks at a program that is at work.
	busyInterval = 10 * time.Millisecond
	// restLimit bounds that wait, for a program that never rests.
	restLimit = 2 * time.Second
)

// Rest waits until the program has read all its input and has nothing left to do.
// Input that comes sooner may be merged with the last, or go to a dialog that is still closing.
func (t *TUI) Rest(ctx context.Context) error {
	if err := t.session.Drain(ctx); err != nil && !t.Ended() {
		return err
	}
	looks, interval := restLooks, restInterval
	if !proc.SeesWork {
		interval *= 5
	} else if t.run.look == nil {
		looks = 1
	}
	start := time.Now()
	return awaitQuiet(ctx, looks, interval, t.busy, func() bool { return time.Since(start) >= restLimit })
}

// awaitQuiet waits for so many looks in a row at which nothing is busy, or until that is overdue.
func awaitQuiet(ctx context.Context, looks int, interval time.Duration, busy, overdue func() bool) error {
	for quiet := 0; !overdue(); {
		pause := interval
		if quiet++; busy() {
			quiet, pause = 0, max(interval, busyInterval)
		}
		if quiet >= looks {
			break
		}
		if err := wake.Sleep(ctx, pause); err != nil {
			return err
		}
	}
	return nil
}

// busy also covers output that drive has not dealt with yet. That may change the screen, or how keys are to be sent.
func (t *TUI) busy() bool { return slices.ContainsFunc(t.pids(), proc.Busy) || t.session.Behind() }

// pids are the processes that draw the screen. A program may be a shell that only waits for another.
func (t *TUI) pids() []int {
	if t.run.look == nil {
		return proc.Family(t.session.Pid())
	}
	return []int{t.session.Pid()}
}

// AwaitShellOutput waits until the current TUI has fetched what a running command has just printed.
// Otherwise the steps that follow would see it on one run and not on the next.
func (b *Branch) AwaitShellOutput(ctx context.Context, output string) error {
	output = strings.TrimSpace(output)
	lastLine, due := output[strings.LastIndexByte(output, '\n')+1:], time.Now().Add(opencode.ShellPoll)
	return b.Poll(ctx, func() error {
		if b.tui == nil || time.Now().After(due) || lastLine != "" && find.Text(b.tui.Screen(), lastLine) != nil {
			return nil
		}
		return NotYetf("OpenCode's TUI has not fetched the output.")
	})
}

// serverRest waits until the server, if there is one, has nothing left to do.
func (r *Run) serverRest(ctx context.Context) error {
	server := r.server()
	if server == nil {
		return nil
	}
	start := proc.Worked(server.Pid())
	// The first look may come before the server has woken, so it is an extra one.
	return awaitQuiet(ctx, stillLooks+1, lookInterval, r.serverBusy, func() bool { return proc.Worked(server.Pid())-start >= stillAnyway })
}

// tuisCatchUp waits until the TUIs have fetched all that the server has announced. A real model is slow enough
// for that. A subagent that fails sooner gets another toast, since the TUI cannot tell yet whose it is.
// In a dialog that opens sooner, Ctrl+C may end the TUI instead of the dialog.
func (r *Run) tuisCatchUp(ctx context.Context) {
	if tuis := r.openTUIs(); len(tuis) > 0 {
		r.catchUp(ctx, restLimit, stillLooks, tuis, func() bool { return false })
	}
}

// awaitInterruptible waits until the TUI knows of a turn that has begun. The model may hear of it first,
// and the TUI ignores an Esc that comes so early.
func (t *TUI) awaitInterruptible(ctx context.Context) {
	knows := func() bool { return opencode.OffersInterrupt(t.Screen()) }
	if t.run.look != nil && !knows() && !t.run.AtRest() {
		t.run.catchUp(ctx, restLimit, stillLooks, []*TUI{t}, knows)
	}
}

func (r *Run) catchUp(ctx context.Context, limit time.Duration, looks int, tuis []*TUI, done func() bool) {
	ctx, cancel := r.limit(ctx, limit)
	defer cancel()
	busy := func() bool { return r.inTransit() || r.anyBusy(tuis) }
	_ = awaitQuiet(ctx, looks, lookInterval, busy, done)
}

func (r *Run) inTransit() bool {
	return r.Network != nil && r.Network.Carrying() && !r.Network.Faults().Blackhole
}

// anyBusy reports whether the server or one of the TUIs has work to do.
func (r *Run) anyBusy(tuis []*TUI) bool {
	return r.serverBusy() || slices.ContainsFunc(tuis, (*TUI).busy)
}

func (r *Run) serverBusy() bool {
	server := r.server()
	return server != nil && proc.Busy(server.Pid())
}

// pids are the processes of the server and of those TUIs that are not nil.
func (r *Run) pids(tuis ...*TUI) (pids []int) {
	for _, tui := range tuis {
		if tui != nil {
			pids = append(pids, tui.pids()...)
		}
	}
	if server := r.server(); server != nil {
		pids = append(pids, server.Pid())
	}
	return pids
}
