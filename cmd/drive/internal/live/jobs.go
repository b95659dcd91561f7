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

const jobNote = `A job in the background ended while a tool was running. On another run it can end later, and the model is then asked once more.
If the scenario fails there, start the reply that calls that tool with {hold: job}. Then add "waitForJobs" and "release: job" after its "submit".`

// usesBackground is false unless the model has been told of something in the background.
func (j *journal) usesBackground() bool {
	return slices.ContainsFunc(j.run.Model.Requests(), func(r *model.Request) bool { return strings.Contains(r.News(), "background") })
}

func tells(r *model.Request, job opencode.EndedJob) bool {
	return strings.Contains(r.News(), job.Notice)
}

func (j *journal) endedJobs() []opencode.EndedJob {
	client, err := j.run.API()
	if err != nil || !j.usesBackground() {
		return nil
	}
	ctx, cancel := context.WithTimeout(j.run.Context(), stockLimit)
	defer cancel()
	jobs, _ := client.EndedJobs(ctx) // A server that cannot say has no turn open.
	return jobs
}

// passJobs takes the notices that wait as dealt with, and reports whether any was not yet.
func (j *journal) passJobs(jobs []opencode.EndedJob) (news bool) {
	for _, job := range jobs {
		if job.Untold && !j.awaitedJobs[job.ID] {
			j.awaitedJobs[job.ID], news = true, true
		}
	}
	return news
}

func (j *journal) awaitJobs(jobs []opencode.EndedJob) {
	if j.passJobs(jobs) {
		wait := step("waitForJobs", number(len(jobs)))
		set(wait, "timeout", limitFor(time.Since(j.firstAsked), j.run.Header.Timeout))
		j.append(&entry{node: wait})
	}
}

// beforeAnswer is for a reply or a result that a person has taken their time over.
func (j *journal) beforeAnswer() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.awaitJobs(j.endedJobs())
}

// strayNotice reports whether a notice that no step waits for has shared a request with something else.
func (j *journal) strayNotice() bool {
	for _, job := range j.endedJobs() {
		shares := func(r *model.Request) bool { return len(r.NewMessages()) > 1 && tells(r, job) }
		if !j.awaitedJobs[job.ID] && slices.ContainsFunc(j.run.Model.Requests(), shares) {
			return true
		}
	}
	return false
}
