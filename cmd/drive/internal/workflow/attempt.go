package workflow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"drive/cmd/drive/internal/state"
	"drive/engine"
	"drive/engine/events"
	"drive/engine/opencode"
	"drive/engine/verbatim"
)

// Attempt is a run in the hands of this drive, and of no other. It must be closed.
type Attempt struct {
	record      Record
	store       Store
	release     func()
	checkpoints *checkpoints
	events      *os.File
}

// Begin takes a run that is not running, and starts its event log afresh.
func (s Store) Begin(ctx context.Context, record Record) (_ *Attempt, err error) {
	a := &Attempt{record: record, store: s}
	if a.release, err = state.Claim(ctx, s.path(record.ID, lockFile)); errors.Is(err, state.ErrHeld) {
		return nil, fmt.Errorf(`the run %s is still running. To follow it, use "drive workflow watch %[1]s".`, record.ID)
	} else if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			a.Close()
		}
	}()
	path := s.path(record.ID, eventsFile)
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) { // A watcher may still be reading it.
		return nil, err
	}
	if a.events, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600); err != nil {
		return nil, err
	}
	if a.checkpoints, err = openCheckpoints(s.path(record.ID, checkpointsFile)); err != nil {
		return nil, err
	}
	a.record.Started, a.record.State, a.record.Output, a.record.Error = time.Now(), Running, nil, ""
	return a, s.write(a.record)
}

// Record is the run as it stands. It must not be called during Run.
func (a *Attempt) Record() Record { return a.record }

// Run does the plan's steps, records how that ended, and closes the attempt.
func (a *Attempt) Run(ctx context.Context, plan *engine.Plan, install *opencode.Install, resuming bool) error {
	defer a.Close()
	log := json.NewEncoder(a.events) // After a failed write it writes no more.
	var logErr error
	output, err := engine.RunWorkflow(ctx, plan, engine.Workflow{
		Install: install, Dir: a.record.Dir, Config: a.record.Config, Resuming: resuming, Checkpoints: a.checkpoints,
		Observe: func(event events.Event) {
			if event.Agent != nil {
				logErr = log.Encode(event)
			}
		},
	})
	switch {
	case err == nil:
		a.record.State, a.record.Output = Done, verbatim.Line(output)
	case ctx.Err() != nil:
		a.record.State = Stopped
	default:
		a.record.State, a.record.Error = Failed, err.Error()
	}
	if err := cmp.Or(a.store.write(a.record), logErr); err != nil {
		return fmt.Errorf("the run could not be recorded in full: %w", err)
	}
	return nil
}

// Close lets go of the run.
func (a *Attempt) Close() {
	if a.checkpoints != nil {
		a.checkpoints.file.Close()
	}
	a.events.Close()
	a.release()
}
