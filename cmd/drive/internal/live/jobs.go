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
	// at is when it ended, and listed when the server last had it.
	at, listed time.Time
	// inSession counts its session's jobs up to this one, and copies the notices that forks had then.
	inSession, copies int
}

// noteNotice gives a job's end its exact time.
func (j *journal) noteNotice(id string, at time.Time) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lastNotice = at
	j.endedJobs()
	if i := slices.IndexFunc(j.ends, func(end *jobEnd) bool { return end.ID == id }); i >= 0 {
		j.ends[i].at = at
	}
}

func (j *journal) hasNotices() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return !j.lastNotice.IsZero()
}

// endedJobs asks the server, if there can be any, and keeps those that are new. One that cannot answer has none.
func (j *journal) endedJobs() []opencode.EndedJob {
	client, err := j.run.API()
	if err != nil || j.lastNotice.IsZero() && !j.usesBackground() {
		return nil
	}
	ctx, cancel := context.WithTimeout(j.run.Context(), stockLimit)
	defer cancel()
	jobs, _ := client.EndedJobs(ctx)
	// A fork has copies of its session's notices.
	copied := func(job opencode.EndedJob) bool {
		return slices.ContainsFunc(j.ends, func(end *jobEnd) bool { return end.Notice == job.Notice && end.Session != job.Session })
	}
	now, inSession, copies := time.Now(), map[string]int{}, len(jobs)-len(slices.DeleteFunc(slices.Clone(jobs), copied))
	for _, job := range jobs {
		inSession[job.Session]++
		asked := func(r *model.Request) bool { return r.Session == job.Session }
		if i := slices.IndexFunc(j.ends, func(end *jobEnd) bool { return end.ID == job.ID }); i >= 0 {
			j.ends[i].listed = now
		} else if slices.ContainsFunc(j.run.Model.Requests(), asked) && !copied(job) {
			j.ends = append(j.ends, &jobEnd{job, now, now, inSession[job.Session], copies})
		}
	}
	return jobs
}

// startOf is when the model was asked for the call that became a job, or else a time before that.
func (j *journal) startOf(name string) time.Time {
	requests := j.run.Model.Requests()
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
