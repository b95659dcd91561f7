package live

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"gopkg.in/yaml.v3"

	"drive/engine/model"
	"drive/engine/opencode"
)

// A scenario has none of a person's pauses, and a job keeps its own time. So each job is held, which keeps it from ending too
// soon, and released at the step where it ended. A turn that it ended in waits for it, and so does the next step.

const (
	strayNote = `A job in the background ended while the model or a tool was at work. On another run it can end later, and the model is then asked once more.
If the scenario fails there, write out the reply that was under way in a "queue" of its own. Add "afterJobs: %d" to its last toolCall or, if it has none, as its last part.`
	togetherNote = `Two jobs in the background ended at the same instant, and the model heard of both at once. In the scenario it hears of each by itself.
Add a "queue" for that, before the "release" of the first.`
	// requestLag is the longest that OpenCode takes to send a request whose content it has chosen.
	requestLag = time.Second
)

// jobPlot is an outline that is being fitted to a session's jobs.
type jobPlot struct {
	*outline
	journal *journal
	draft   *Draft
}

// settleJobs gives the entries with what the jobs need, and the longest that a turn among them can wait for one.
func (j *journal) settleJobs(entries []*entry, d *Draft) (_ []*entry, longest time.Duration) {
	p := &jobPlot{&outline{tally: &j.tally, model: j.run.Model, requests: j.run.Model.Requests(), entries: entries, apart: map[*model.Request]*entry{}}, j, d}
	jobs := slices.SortedStableFunc(slices.Values(j.ends), func(a, b *jobEnd) int { return a.at.Compare(b.at) })
	inSession := map[string][]*jobEnd{}
	for _, job := range jobs {
		inSession[job.Session] = append(inSession[job.Session], job)
	}
	for n, request := range p.requests {
		longest = max(longest, p.keepTurnOpen(n, inSession[request.Session]))
	}
	running := p.commands()
	for n, job := range jobs {
		start := running[job.Name]
		if opencode.IsSessionID(job.Name) {
			start = p.lastReply(job)
		}
		delete(running, job.Name)
		if start != nil {
			deleted := func(other *jobEnd) bool { return other.listed.Before(job.at) }
			p.holdUntilEnd(job, start, len(slices.DeleteFunc(slices.Clone(jobs[:n+1]), deleted)))
		}
	}
	for _, start := range slices.SortedFunc(maps.Values(running), (*holdPoint).compare) {
		p.hold(start)
	}
	return p.entries, longest
}

// toldIn is the index of the first request that has a job's notice, or -1.
func (p *jobPlot) toldIn(job *jobEnd) int {
	return slices.IndexFunc(p.requests, func(r *model.Request) bool { return tells(r, job.EndedJob) })
}

// keepTurnOpen has the reply or the result before requests[n] wait for those of its session's jobs that the request tells of.
// It gives the longest that this can take.
func (p *jobPlot) keepTurnOpen(n int, inSession []*jobEnd) (longest time.Duration) {
	told := func(job *jobEnd) bool { return tells(p.requests[n], job.EndedJob) && p.toldIn(job) == n }
	first, before := slices.IndexFunc(inSession, told), previous(p.requests, n)
	if first < 0 || before < 0 {
		return 0
	}
	request, count := p.requests[before], first
	results, all := p.model.Results(request)
	if !all || p.model.ReplyTo(request) == nil {
		return 0 // An input has ended that turn, and the waits around it have seen to the jobs.
	}
	for i, job := range inSession[first:] {
		switch {
		case !told(job):
		case len(results) > 0 || !p.model.RepliedBy(request, job.at):
			count, longest = first+i+1, max(longest, p.requests[n].Came.Sub(p.journal.startOf(job.Name)))
		case i > 0:
			p.draft.Notes = append(p.draft.Notes, togetherNote)
		}
	}
	if count == first {
		return 0
	} else if e := p.answering(request); e != nil && waitsFor(p.entries[:slices.Index(p.entries, e)], inSession[count-1].EndedJob) {
		return 0
	}
	var added bool
	if len(results) == 0 {
		added = p.endWith(request, flow("afterJobs", number(count)))
	} else if call := p.callOf(request, results[len(results)-1].Index); call != nil {
		set(call, "afterJobs", number(count))
		added = true
	}
	if !added {
		p.draft.Notes = append(p.draft.Notes, fmt.Sprintf(strayNote, count))
	}
	return longest
}

// holdPoint is where a job can be held: a call in the reply to a request or, if call is -1, the end of that reply.
type holdPoint struct {
	request *model.Request
	call    int
}

func (h *holdPoint) compare(other *holdPoint) int {
	return cmp.Or(h.request.Number-other.request.Number, h.call-other.call)
}

// commands has the calls that left a real command running, by the name of that job.
func (p *jobPlot) commands() map[string]*holdPoint {
	calls := map[string]*holdPoint{}
	if _, controlled := p.journal.run.Tools.Tool("shell"); controlled {
		return calls // A step ends each.
	}
	for _, request := range p.requests {
		results, _ := p.model.Results(request)
		for _, result := range results {
			if result.Job != "" {
				calls[result.Job] = &holdPoint{request, result.Index}
			}
		}
	}
	return calls
}

// lastReply is the one with which a subagent ended. It is nil if something else ended it, or it was held already.
func (p *jobPlot) lastReply(job *jobEnd) *holdPoint {
	holds := func(part model.Part) bool { _, is := part.(model.JobHold); return is }
	for _, request := range slices.Backward(p.requests) {
		if request.Session != job.Name || request.Came.After(job.at) {
			continue
		}
		if reply := p.model.ReplyTo(request); reply == nil || reply.Calls() > 0 || slices.ContainsFunc(reply.Parts, holds) || p.model.Cancelled(request) {
			return nil
		}
		return &holdPoint{request, -1}
	}
	return nil
}

// hold gives the name of the "holdJob" that it adds, or "" if there is one already or can be none.
func (p *jobPlot) hold(at *holdPoint) string {
	name := "job1"
	for n := 2; slices.ContainsFunc(p.entries, func(e *entry) bool { return e.says(name) }); n++ {
		name = fmt.Sprint("job", n)
	}
	if at.call < 0 {
		if !p.endWith(at.request, flow("holdJob", word(name))) {
			return ""
		}
	} else if call := p.callOf(at.request, at.call); call != nil && field(call, "holdJob") == nil {
		set(call, "holdJob", word(name))
	} else {
		return ""
	}
	return name
}

// holdUntilEnd holds a job, which is the so manyth to end, and releases it where it did.
func (p *jobPlot) holdUntilEnd(job *jobEnd, at *holdPoint, count int) {
	end, asked, told := job.at, p.askedBefore(job.at), p.toldIn(job)
	if before := previous(p.requests, told); before >= 0 && p.requests[before].Kind == model.Turn && p.requests[before].Came.Sub(end) < requestLag {
		asked = max(asked, p.requests[before].Number)
	}
	next := p.stepAt(end)
	if next != nil && verbOf(next.node) == "reply" && asked > 0 {
		p.alone(p.requests[asked-p.requests[0].Number]) // With "times", the replies so far must not wait behind the release.
	}
	if next != nil && is(verbOf(next.node), "agent", "pipeline") && next.began.Before(at.request.Came) {
		return // It all happened within one step, and so without a pause.
	}
	name := p.hold(at)
	if name == "" || next == nil && (told < 0 || p.answering(p.requests[told]) == nil) {
		return
	}

	// An input that was under way may be what ended the job, or what made the last requests.
	place, skipped := len(p.entries), 0
	if next = p.stepAt(end); next != nil {
		place = slices.Index(p.entries, next)
		if verb := verbOf(next.node); next.began.Before(end) && !waits(verb) && verb != "reply" {
			if before := p.askedBefore(next.began); before < asked && !is(verb, "agent", "pipeline") {
				place++
			} else {
				asked, skipped = before, 1
			}
		}
	}
	wait := step("waitForJobs", number(count))
	if after := p.entries[place+skipped:]; len(after) == 0 || !waitsFor(after[:1], job.EndedJob) || optionsOf(after[0].node).Value != optionsOf(wait).Value {
		set(wait, "timeout", limitFor(end.Sub(p.journal.startOf(job.Name)), p.journal.run.Header.Timeout))
		p.insert(place+skipped, &entry{node: wait, began: end, done: end})
	}
	p.insert(place, &entry{node: step("release", word(name)), began: end, done: end})
	if !p.restsAfter(place, asked) {
		p.insert(place, p.untilAsked(asked).at(end))
	}
}

// askedBefore is the number of the last request before a time.
func (p *jobPlot) askedBefore(at time.Time) (last int) {
	for _, request := range p.requests {
		if request.Came.Before(at) {
			last = request.Number
		}
	}
	return last
}

// stepAt is the first that was not done at a time, or nil. It is unrolled from whatever it was in.
// A queued reply has no time of its own, since a stock answer goes before its prompt.
func (p *jobPlot) stepAt(moment time.Time) *entry {
	for at := 0; at < len(p.entries); at++ {
		if e := p.entries[at]; e.deeds != nil && e.began.Before(moment) && e.done.After(moment) {
			p.unroll(at)
		}
		if e := p.entries[at]; e.done.After(moment) && !is(verbOf(e.node), "queue", "serve") {
			return e
		}
	}
	return nil
}

// restsAfter reports whether the steps before a place end with a wait for rest that covers so many requests.
func (p *jobPlot) restsAfter(place, asked int) bool {
	for _, e := range slices.Backward(p.entries[:place]) {
		if verb := verbOf(e.node); !is(verb, "queue", "serve") {
			return is(verb, "waitForIdle", "screenshot", "report") && p.askedBefore(e.done) >= asked
		}
	}
	return false
}

// says reports whether the entry has the text as a whole value.
func (e *entry) says(text string) bool {
	nodes := []*yaml.Node{e.node}
	for _, d := range e.deeds {
		nodes = append(nodes, d.step.Standalone(d.scope))
	}
	return slices.ContainsFunc(nodes, func(n *yaml.Node) bool { return anyScalar(n, func(value string) bool { return value == text }) })
}
