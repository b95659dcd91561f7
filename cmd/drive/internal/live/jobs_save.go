package live

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"drive/engine/model"
	"drive/engine/opencode"
)

const (
	strayNote = `A job in the background ended while the model or a tool was at work. On another run it can end later, and the model is then asked once more.
If the scenario fails there, give the reply that was under way a "queue" of its own, and add "afterJobs: %[1]d" to its toolCall.
If it has none, end it with {hold: job}, and add "waitForJobs: %[1]d" and "release: job" after its "submit".`
	overlapNote = `A job in the background ended while a newer one was running. The scenario does not have your pauses, so there the newer one can end first.
If that makes it fail, have the scenario play the commands ("tools: [shell]"), and end each with "succeed".`
)

// settleJobs has each result that reached the model together with a job's notice wait for that job, and notes what no step can see to.
// It gives the longest that such a wait can take.
func (j *journal) settleJobs(entries []*entry, d *Draft) (longest time.Duration) {
	requests, jobs, ended := j.run.Model.Requests(), j.endedJobs(), map[string]int{}
	if j.outlasts(jobs) {
		d.Notes = append(d.Notes, overlapNote)
	}
	for _, job := range jobs {
		ended[job.Session]++
		n := toldIn(requests, job)
		before := previous(requests, n)
		if before < 0 || len(requests[n].NewMessages()) == 1 {
			continue
		}
		order, all := j.run.Model.Results(requests[before])
		if !all {
			continue // An input has ended that turn, and the waits around it have seen to the job.
		}
		at, call := lastCall(entries, j.run.Model.ReplyTo(requests[before]), order)
		switch {
		case call == nil && !waitsFor(entries, job):
			d.Notes = append(d.Notes, fmt.Sprintf(strayNote, ended[job.Session]))
		case call != nil && !waitsFor(entries[:at], job):
			if call.Kind == yaml.ScalarNode {
				*call = *flow("name", clone(call))
			}
			set(call, "afterJobs", number(ended[job.Session]))
			longest = max(longest, requests[n].Came.Sub(j.startOf(job.Name)))
		}
	}
	return longest
}

// toldIn is the index of the first request that has a job's notice, or -1.
func toldIn(requests []*model.Request, job opencode.EndedJob) int {
	return slices.IndexFunc(requests, func(r *model.Request) bool { return tells(r, job) })
}

// outlasts reports whether a job that began while an older one ran has outlasted it, by the clock of real commands.
func (j *journal) outlasts(ended []opencode.EndedJob) bool {
	if _, controlled := j.run.Tools.Tool("shell"); controlled || len(ended) == 0 {
		return false
	}
	// In the order of the jobs' ends.
	var starts []time.Time
	for _, job := range ended {
		starts = append(starts, j.startOf(job.Name))
	}
	for _, name := range j.runningJobs() {
		starts = append(starts, j.startOf(name))
	}
	requests := j.run.Model.Requests()
	for i, older := range ended {
		end := time.Now()
		if n := toldIn(requests, older); n >= 0 {
			end = requests[n].Came
		}
		if slices.ContainsFunc(starts[i+1:], func(start time.Time) bool { return !start.Before(starts[i]) && start.Before(end) }) {
			return true
		}
	}
	return false
}

// lastCall finds the toolCall of a reply that gave the last result, and its entry. It is nil if no step stands for that call alone.
func lastCall(entries []*entry, reply *model.Rule, order []int) (at int, call *yaml.Node) {
	if at = slices.IndexFunc(entries, func(e *entry) bool { return e.reply == reply }); at < 0 || len(order) == 0 {
		return 0, nil
	}
	options, index := field(entries[at].node, verbOf(entries[at].node)), order[len(order)-1]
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
