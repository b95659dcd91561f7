package live

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"drive/engine/model"
	"drive/engine/opencode"
)

// The notice of a job that ends in the middle of a turn goes out with the next request, and else makes a request of its own.
// A scenario gets through the turn sooner, so it must wait for the job where the turn stood open, or where a tool was running.

const jobNote = `A job in the background ended while the model or a tool was at work. On another run it can end later, and the model is then asked once more.
If the scenario fails there, give the reply that was under way a "queue" of its own, and add "afterJobs: %[1]d" to its toolCall.
If it has none, end it with {hold: job}, and add "waitForJobs: %[1]d" and "release: job" after its "submit".`

// usesBackground is false unless the model has been told of something in the background.
func (j *journal) usesBackground() bool {
	return slices.ContainsFunc(j.run.Model.Requests(), func(r *model.Request) bool { return strings.Contains(r.News(), "background") })
}

func tells(r *model.Request, job opencode.EndedJob) bool {
	return strings.Contains(r.News(), job.Notice)
}

func (j *journal) endedJobs() []opencode.EndedJob {
	if !j.usesBackground() {
		return nil
	}
	return j.askForJobs()
}

func (j *journal) askForJobs() []opencode.EndedJob {
	client, err := j.run.API()
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(j.run.Context(), stockLimit)
	defer cancel()
	jobs, _ := client.EndedJobs(ctx) // A server that cannot say has no turn open.
	return jobs
}

// passJobs takes the notices that wait as dealt with by a "waitForJobs". It gives the longest that one of their jobs can take.
func (j *journal) passJobs(wait *entry, jobs []opencode.EndedJob) (longest time.Duration) {
	for _, job := range jobs {
		if job.Untold && !j.awaitedJobs[job.ID] {
			j.awaitedJobs[job.ID], wait.jobs = true, append(wait.jobs, job.ID)
			longest = max(longest, time.Since(j.startOf(job)))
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

// startOf is when the model was asked for the call that became a job, or else a time before that.
func (j *journal) startOf(job opencode.EndedJob) time.Time {
	requests := j.run.Model.Requests()
	named := slices.IndexFunc(requests, func(r *model.Request) bool { return strings.Contains(r.News(), job.Name) })
	return requests[max(0, previous(requests, named))].Came
}

// previous is the index of the request that the session of requests[n] made before it, or -1.
func previous(requests []*model.Request, n int) int {
	for i := n - 1; i >= 0; i-- {
		if requests[i].Session == requests[n].Session {
			return i
		}
	}
	return -1
}

// pinJobs has each result that reached the model together with a job's notice wait for that job. It gives the longest that this can take.
func (j *journal) pinJobs(entries []*entry, d *Draft) (longest time.Duration) {
	requests, ended := j.run.Model.Requests(), map[string]int{}
	for _, job := range j.endedJobs() {
		ended[job.Session]++
		n := slices.IndexFunc(requests, func(r *model.Request) bool { return tells(r, job) })
		if n < 0 || len(requests[n].NewMessages()) == 1 {
			continue
		}
		at, call := j.lastCall(entries, requests, previous(requests, n))
		switch {
		case call == nil && !j.awaitedJobs[job.ID]:
			d.Notes = append(d.Notes, fmt.Sprintf(jobNote, ended[job.Session]))
		case call != nil && !slices.ContainsFunc(entries[:at], func(e *entry) bool { return slices.Contains(e.jobs, job.ID) }):
			if call.Kind == yaml.ScalarNode {
				*call = *flow("name", clone(call))
			}
			set(call, "afterJobs", number(ended[job.Session]))
			longest = max(longest, requests[n].Came.Sub(j.startOf(job)))
		}
	}
	return longest
}

// lastCall finds the toolCall that ended last in the reply to requests[n], and its entry. It is nil if no step is that reply's alone.
func (j *journal) lastCall(entries []*entry, requests []*model.Request, n int) (at int, call *yaml.Node) {
	if n < 0 {
		return 0, nil
	}
	reply := j.run.Model.ReplyTo(requests[n])
	index, all := j.run.Model.LastToEnd(requests[n])
	if at = slices.IndexFunc(entries, func(e *entry) bool { return e.reply == reply }); !all || at < 0 {
		return 0, nil
	}
	options := field(entries[at].node, verbOf(entries[at].node))
	if calls := toolCalls(options); index < len(calls) && field(options, "times") == nil && !strings.Contains(calls[index].Value, "${{") {
		return at, calls[index]
	}
	return 0, nil
}

// toolCalls lists those of a reply, in any of its forms.
func toolCalls(reply *yaml.Node) (calls []*yaml.Node) {
	if call := field(reply, "toolCall"); call != nil {
		return []*yaml.Node{call}
	}
	for _, inner := range reply.Content {
		calls = append(calls, toolCalls(inner)...)
	}
	return calls
}
