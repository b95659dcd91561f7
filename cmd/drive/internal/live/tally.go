package live

import (
	"slices"

	"gopkg.in/yaml.v3"

	"drive/engine/model"
	"drive/engine/opencode"
)

// tally is what a journal knows of the model's requests, and of how many of them its steps wait for.
type tally struct {
	// prompted is set from a "submit", or the Enter after typed text, until the next look.
	prompted bool
	// beforeKey counts the requests that came before a person's last key.
	beforeKey int
	// awaited counts the requests that the steps so far wait for, and prompts the steps since that may start a turn.
	awaited, prompts int
	strays           []stray
}

// stray is a request of a step that was left out.
type stray struct {
	number int
	reply  *model.Rule
}

func (t *tally) countStrays(fits func(stray) bool) (count int) {
	for _, s := range t.strays {
		if fits(s) {
			count++
		}
	}
	return count
}

// untilAsked is the step that waits for the request of that number.
func (t *tally) untilAsked(last int) *entry {
	options := flow("count", flow("min", number(last-t.countStrays(func(s stray) bool { return s.number <= last }))))
	options.LineComment = "# waits until the model has been asked so often"
	return &entry{node: step("expectRequests", options), asked: last}
}

// progress is how far the server has got.
type progress struct {
	requests int
	jobs     []opencode.EndedJob
	// beside is set if there are requests that the steps do not wait for, and a subagent or a job may have made one of them.
	// unawaited is set if no wait but one for those requests would cover that, since the turn stands open elsewhere.
	beside, unawaited bool
}

func (j *journal) progress() progress {
	p, background := progress{requests: j.run.Model.Asked()}, j.usesBackground()
	if background {
		p.jobs = j.endedJobs()
	}
	bySubagent := func(r *model.Request) bool { return r.Subagent && r.Number > j.awaited }
	p.beside = p.requests > j.awaited && (background || slices.ContainsFunc(j.run.Model.Requests(), bySubagent))
	p.unawaited = p.beside && (j.run.StandsOpen() || j.run.AsksUser())
	return p
}

// letPromptArrive waits while the last prompt is on its way to the model. The server seems idle for
// a part of that time, and no step can wait for a point in it.
func (j *journal) letPromptArrive() {
	if j.prompted {
		j.prompted = false
		j.run.CatchUp(stockLimit, func() bool { return j.run.Model.Asked() > max(j.awaited, j.beforeKey) })
	}
}

// caughtUp is for a step that has waited for the requests so far, of all sessions or of one.
func (j *journal) caughtUp(allSessions bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	p := j.progress()
	p.unawaited = p.unawaited || p.beside && !allSessions
	j.awaitUnprompted(p)
	j.awaitJobs(p.jobs)
	j.awaited, j.prompts, j.prompted = p.requests, 0, false
}

// awaitRequests gives the options of the step that it writes down.
func (j *journal) awaitRequests(count int) *yaml.Node {
	wait := j.untilAsked(count)
	j.append(wait)
	j.awaited, j.prompts = count, 0
	return optionsOf(wait.node)
}

// awaitUnprompted waits for a turn that OpenCode has begun by itself, as it does when a job in the background ends.
// It was idle before that, so no other wait would. Nor would one wait for a subagent that works on behind a dialog, a hold or a call.
func (j *journal) awaitUnprompted(p progress) {
	requests, turns, last, notified := j.run.Model.Requests(), 0, 0, false
	for _, request := range requests {
		if request.Number > j.awaited && request.Number <= p.requests && request.StartsTurn() {
			turns, last = turns+1, request.Number
			notified = notified || slices.ContainsFunc(p.jobs, func(job opencode.EndedJob) bool { return tells(request, job) && !waitsFor(j.entries, job) })
		}
	}
	if p.unawaited {
		last = p.requests
	}
	if (turns > j.prompts || notified || p.unawaited) && last > j.awaited {
		set(j.awaitRequests(last), "timeout", limitFor(requests[len(requests)-1].Came.Sub(requests[0].Came), j.run.Header.Timeout))
		j.stirred = true
	}
}

// resumed is for the first step after a pause.
func (j *journal) resumed() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.letPromptArrive()
	p := j.progress()
	j.awaitUnprompted(p)
	j.awaitJobs(p.jobs)
}
