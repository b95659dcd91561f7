package engine

import (
	"context"

	"drive/engine/proc"
	"drive/engine/wake"
)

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
