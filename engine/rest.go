package engine

import (
	"context"
	"time"

	"drive/engine/proc"
	"drive/engine/wake"
)

const (
	// restInterval and restLooks say how a program is seen to have dealt with its input.
	restInterval = 4 * time.Millisecond
	restLooks    = 3
	// restLimit bounds that wait, for a program that never rests.
	restLimit = 2 * time.Second
)

// Rest waits until the program has read all its input and has nothing left to do.
// Input that comes sooner may be merged with the last, or go to a dialog that is still closing.
func (t *TUI) Rest(ctx context.Context) error {
	if err := t.session.Drain(ctx); err != nil && !t.exited() {
		return err
	}
	looks, interval := restLooks, restInterval
	if !proc.SeesWork {
		interval *= 5
	} else if t.run.look == nil {
		looks = 1
	}
	for quiet, start := 0, time.Now(); time.Since(start) < restLimit; {
		if quiet++; proc.Busy(t.session.Pid()) {
			quiet = 0
		}
		if quiet >= looks {
			break
		}
		if err := wake.Sleep(ctx, interval); err != nil {
			return err
		}
	}
	return nil
}

// serverRest waits until the server, if there is one, has nothing left to do.
func (r *Run) serverRest(ctx context.Context) error {
	server, _ := r.host.running()
	if server == nil {
		return nil
	}
	for quiet, start := 0, proc.Worked(server.Pid()); quiet < stillLooks && proc.Worked(server.Pid())-start < stillAnyway; {
		if err := wake.Sleep(ctx, lookInterval); err != nil {
			return err
		}
		if quiet++; proc.Busy(server.Pid()) {
			quiet = 0
		}
	}
	return nil
}
