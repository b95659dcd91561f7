package engine

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"drive/engine/model"
	"drive/engine/opencode"
	"drive/engine/wake"
)

// jobInterval is long enough for the server to be seen at rest between two questions about its jobs.
const jobInterval = 250 * time.Millisecond

// serveResult answers the plugin once the result of a call may go on: at once, or when the jobs of its "afterJobs" have ended.
func (r *Run) serveResult(_ http.ResponseWriter, request *http.Request) {
	query := request.URL.Query()
	if session, after := r.Model.CallEnded(query.Get("call"), query.Get("job")); after.Count > 0 {
		r.awaitJobs(request.Context(), session, after, func() {})
	}
}

// awaitJobs returns once so many of a session's jobs have ended, or its turn has. Until then it keeps calling waits.
func (r *Run) awaitJobs(ctx context.Context, session string, after model.AfterJobs, waits func()) {
	client, err := r.API()
	if err != nil {
		return
	}
	defer r.awaitingJobs.Delete(&after)
	// The plugin is not told of an interruption, so the end of the turn is the only sign of one.
	for {
		jobs, _, err := r.EndedJobs(ctx, session)
		if err == nil && len(jobs) >= after.Count {
			return
		} else if works, err := client.Works(ctx, session); err == nil && !works {
			return
		}
		r.awaitingJobs.Store(&after, fmt.Sprintf(`The turn at %s is held by "afterJobs: %d", since %d of its session's jobs in the background have ended. Lower that number, or let the job end sooner.`, after.Origin, after.Count, len(jobs)))
		if waits(); wake.Sleep(ctx, jobInterval) != nil {
			return
		}
	}
}

// EndedJobs lists the ends that count, of the given sessions or else of all. A typed command's does only if it was held.
// all has the others too.
func (r *Run) EndedJobs(ctx context.Context, sessions ...string) (counted, all []opencode.EndedJob, err error) {
	client, err := r.API()
	if err != nil {
		return nil, nil, err
	}
	if all, err = client.EndedJobs(ctx, sessions...); err != nil {
		return nil, nil, err
	}
	held, err := r.heldCommands(ctx, client)
	commands := slices.Collect(maps.Values(held))
	for _, job := range all {
		if !job.Typed || slices.ContainsFunc(commands, job.Ends) {
			counted = append(counted, job)
		}
	}
	return counted, all, err
}

// holdCommand keeps the command of a call that is going out from ending until its job is released.
func (r *Run) holdCommand(callID string, job *model.HeldJob) {
	pipe, err := opencode.HoldCommand(r.host.box, callID)
	if err != nil {
		r.abort(fmt.Errorf("the job at %s could not be held: %w", job.Origin, err))
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.holdPipes = append(r.holdPipes, pipe)
	go func() {
		if r.Model.AwaitRelease(r.ctx, job) == nil {
			_, _ = pipe.WriteString("\n") // It fails only once the run has ended.
		}
	}()
}

// closeHolds is for when the server is done with, since each job that is still held then ends.
func (r *Run) closeHolds() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, pipe := range r.holdPipes {
		_ = pipe.Close()
	}
}

// ReleaseJob first lets a turn that is ending do so. The job's notice would otherwise be part of that turn on some runs.
func (b *Branch) ReleaseJob(ctx context.Context, job *model.HeldJob) error {
	_, client := b.host.running()
	if client == nil {
		b.Model.ReleaseJob(job)
		return nil
	}
	owner := job.Session
	if job.Typed {
		command, err := b.awaitHeldCommand(ctx, client, job)
		if err != nil {
			return err
		}
		owner = command.Session
	} else if job.InReply {
		sessions, err := client.Sessions(ctx)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(sessions, func(s opencode.Session) bool { return s.ID == job.Session }); i >= 0 {
			owner = sessions[i].Parent
		}
	}
	b.catchUp(ctx, restLimit, stillLooks, b.openTUIs(), b.Model.Trickling)
	err := b.Poll(ctx, func() error {
		if works, err := client.Works(ctx, owner); err != nil || !works || !b.Model.Concludes(owner) {
			return err
		}
		return NotYetf(`OpenCode has not finished its turn. To have the job end before the reply does, end that with "afterJobs".`)
	})
	if err == nil {
		b.Model.ReleaseJob(job)
	}
	return err
}

// explainJobs has a line for each job that is held, and for each turn that waits for jobs.
func (r *Run) explainJobs() (lines []string) {
	for _, job := range r.Model.HeldJobs() {
		line := `The job at %s is held by "holdJob: %s". To let it end, add "release: %[2]s" before this step.`
		if job.Typed {
			line = `"holdCommand: %[2]s" at %[1]s keeps the next typed command from ending until "release: %[2]s".`
		}
		lines = append(lines, fmt.Sprintf(line, job.Origin, job.Name))
	}
	for _, line := range r.awaitingJobs.Range {
		lines = append(lines, line.(string))
	}
	slices.Sort(lines)
	return lines
}

// HasJobs reports whether the run is on an OpenCode that has jobs in the background.
func (r *Run) HasJobs() bool { return r.Plan.UsesOpenCode() && r.options.Install.Line.Abilities().Jobs }

// WatchNotices reports when OpenCode makes each notice, until the run ends. It keeps no such time itself.
func (r *Run) WatchNotices(made func(id string, at time.Time)) {
	if !r.HasJobs() {
		return
	}
	for ended := false; !ended; ended = wake.Sleep(r.ctx, jobInterval) != nil {
		client, err := r.API()
		if err != nil {
			continue
		}
		for stream, err := client.Subscribe(r.ctx); err == nil; {
			var updates []opencode.Update
			updates, err = stream.Next()
			for _, update := range updates {
				if update.Kind == opencode.Noticed {
					made(update.ID, update.At)
				}
			}
		}
	}
}
