package live

import (
	"context"
	"slices"
	"strings"
	"time"

	"drive/engine/model"
	"drive/engine/opencode"
)

// The notice of a job that ends in the middle of a turn goes out with the next request, and else makes a request of its own.
// A scenario gets through the turn sooner, so it must wait for the job where the turn stood open.

// usesBackground is false unless the model has been told of something in the background.
func (j *journal) usesBackground() bool {
	return slices.ContainsFunc(j.run.Model.Requests(), func(r *model.Request) bool { return strings.Contains(r.News(), "background") })
}

func tells(r *model.Request, job opencode.EndedJob) bool {
	return strings.Contains(r.News(), job.Notice)
}

// jobEnd is what a journal keeps of a job that has ended, since its session or the server may be gone by the time of a draft.
type jobEnd struct {
	opencode.EndedJob
	// exact is when it ended, and listed when the server last had it. A plot has it end at.
	exact, listed, at time.Time
	// inSession counts its session's jobs up to this one, and copies the notices that forks had then.
	inSession, copies int
	// uncounted is set for a typed command that no step has held.
	uncounted bool
}

// noteNotice gives a job's end its exact time.
func (j *journal) noteNotice(id string, at time.Time) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lastNotice = at
	j.endedJobs()
	if i := slices.IndexFunc(j.ends, func(end *jobEnd) bool { return end.ID == id }); i >= 0 {
		j.ends[i].exact = at
	}
	j.noteTypedCommands()
}

func (j *journal) hasNotices() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return !j.lastNotice.IsZero()
}

// endedJobs asks the server, if there can be any, and keeps those that are new. One that cannot answer has none.
func (j *journal) endedJobs() []opencode.EndedJob {
	if j.lastNotice.IsZero() && !j.usesBackground() {
		return nil
	}
	ctx, cancel := context.WithTimeout(j.run.Context(), stockLimit)
	defer cancel()
	jobs, all, _ := j.run.EndedJobs(ctx)
	// A fork has copies of its session's notices.
	copied := func(job opencode.EndedJob) bool {
		return slices.ContainsFunc(j.ends, func(end *jobEnd) bool { return end.Notice == job.Notice && end.Session != job.Session })
	}
	now, inSession, copies := time.Now(), map[string]int{}, len(jobs)-len(slices.DeleteFunc(slices.Clone(jobs), copied))
	for _, job := range all {
		counts := slices.Contains(jobs, job)
		if counts {
			inSession[job.Session]++
		}
		asked := func(r *model.Request) bool { return r.Session == job.Session }
		if i := slices.IndexFunc(j.ends, func(end *jobEnd) bool { return end.ID == job.ID }); i >= 0 {
			j.ends[i].listed = now
		} else if (job.Typed || slices.ContainsFunc(j.run.Model.Requests(), asked)) && !copied(job) {
			j.ends = append(j.ends, &jobEnd{EndedJob: job, exact: now, listed: now, inSession: inSession[job.Session], copies: copies, uncounted: !counts})
		}
	}
	return jobs
}

// noteTypedCommands keeps those that are new.
func (j *journal) noteTypedCommands() {
	client, err := j.run.API()
	if err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(j.run.Context(), stockLimit)
	defer cancel()
	commands, _ := client.TypedCommands(ctx)
	for _, command := range commands {
		if j.typedCommand(command.Name) == nil {
			j.commands = append(j.commands, command)
		}
	}
}

// typedCommand is nil for the name of any other job.
func (j *journal) typedCommand(name string) *opencode.TypedCommand {
	if i := slices.IndexFunc(j.commands, func(c opencode.TypedCommand) bool { return c.Name == name }); i >= 0 {
		return &j.commands[i]
	}
	return nil
}

// startOf is when a command was typed or the model was asked for the call that became a job, or else a time before that.
func (j *journal) startOf(name string) time.Time {
	requests := j.run.Model.Requests()
	if command := j.typedCommand(name); command != nil {
		return command.Began
	} else if len(requests) == 0 {
		return time.Now()
	}
	named := slices.IndexFunc(requests, func(r *model.Request) bool { return strings.Contains(r.News(), name) })
	return requests[max(0, previous(requests, named))].Came
}

// waitsFor reports whether one of the entries is a "waitForJobs" for that job.
func waitsFor(entries []*entry, job opencode.EndedJob) bool {
	return slices.ContainsFunc(entries, func(e *entry) bool { return slices.Contains(e.jobs, job.ID) })
}

// passJobs takes the notices that wait as dealt with by a "waitForJobs". It gives the longest that one of their jobs can take.
func (j *journal) passJobs(wait *entry, jobs []opencode.EndedJob) (longest time.Duration) {
	for _, job := range jobs {
		if job.Untold && !waitsFor(j.entries, job) {
			wait.jobs = append(wait.jobs, job.ID)
			longest = max(longest, time.Since(j.startOf(job.Name)))
		}
	}
	return longest
}

func (j *journal) awaitJobs(jobs []opencode.EndedJob) {
	wait := &entry{node: step("waitForJobs", number(len(jobs)))}
	if longest := j.passJobs(wait, jobs); len(wait.jobs) > 0 {
		set(wait.node, "timeout", limitFor(longest, j.run.Header.Timeout))
		j.append(wait)
	}
}

// beforeAnswer is for a reply or a result that a person has taken their time over.
func (j *journal) beforeAnswer() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.awaitJobs(j.endedJobs())
}
