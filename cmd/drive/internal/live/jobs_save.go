package live

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"drive/engine/model"
	"drive/engine/opencode"
)

// A scenario has none of a person's pauses, and a job keeps its own time. So each job is held, which keeps it from ending too
// soon, and released at the step where it ended. A turn that it ended in waits for it, and so does the next step.

const (
	strayNote = `A job in the background can end at another point in the scenario, since drive could not change a reply for it.
A "pipeline" has queued that reply, or the model was asked over 500 times.
If that makes it fail, see "Jobs in the background" in the manual, for "holdJob" and "afterJobs".`
	togetherNote = `A job in the background ended at the same instant as another or as a prompt came, and the model heard of both in one request.
That is down to chance, so in the scenario it hears of one after the other, and gives the stock answer in between.
Change any check that counts on the one request.`
	// requestLag is the longest that OpenCode takes to send a request whose content it has chosen.
	requestLag = time.Second
)

// jobPlot is an outline that is being fitted to a session's jobs.
type jobPlot struct {
	*outline
	journal *journal
	draft   *Draft
	// waits has the "waitForJobs" of each job that is released.
	waits map[*jobEnd]*entry
	// starts has where each command can be held, by the name of its job.
	starts map[string]*holdPoint
	// keptOpen has the requests that tell of a job which ended in the middle of their turn.
	keptOpen map[*model.Request]bool
}

// settleJobs adds what the jobs need. It gives the longest that a turn can wait for one.
func (j *journal) settleJobs(o *outline, d *Draft) (longest time.Duration) {
	p := &jobPlot{o, j, d, map[*jobEnd]*entry{}, map[string]*holdPoint{}, map[*model.Request]bool{}}
	jobs := p.withTypedCommands()
	toldBy := map[int][]*jobEnd{}
	for _, job := range jobs {
		n := p.toldIn(job)
		toldBy[n] = append(toldBy[n], job)
	}
	var together []meeting
	for n, request := range p.requests {
		told := toldBy[n]
		if len(told) == 0 {
			continue
		}
		p.keptOpen[request] = p.keepTurnOpen(n, told)
		if prompt := p.aheadOfPrompt(request, jobs); p.keptOpen[request] {
			for _, job := range told {
				longest = max(longest, request.Came.Sub(j.startOf(job.Name)))
			}
		} else if m := p.meet(request, told, prompt); len(m.early) > 0 {
			together = append(together, m)
		}
	}
	slices.SortStableFunc(jobs, byEnd)
	p.noteCalls()
	for n, job := range jobs {
		start := p.starts[job.Name]
		if opencode.IsSessionID(job.Name) {
			start = p.lastReply(job)
		}
		delete(p.starts, job.Name)
		if start != nil {
			deleted := func(other *jobEnd) bool { return other.listed.Before(job.at) }
			p.holdUntilEnd(job, start, job.copies+len(slices.DeleteFunc(slices.Clone(jobs[:n+1]), deleted)))
		}
	}
	for _, start := range slices.SortedFunc(maps.Values(p.starts), (*holdPoint).compare) {
		p.hold(start)
	}
	for n := range p.requests {
		p.holdForInputs(n, jobs)
	}
	p.settleSubmits()
	for _, m := range slices.Backward(together) {
		p.tellApart(m)
	}
	if p.missed {
		d.Notes = append(d.Notes, strayNote)
	}
	return longest
}

func byEnd(a, b *jobEnd) int { return a.at.Compare(b.at) }

// toldIn is the index of the first request that has a job's notice, or -1.
func (p *jobPlot) toldIn(job *jobEnd) int {
	return slices.IndexFunc(p.requests, func(r *model.Request) bool { return tells(r, job.EndedJob) })
}

// keepTurnOpen has the reply or the result before requests[n] wait for the jobs that this request tells of, if they ended meanwhile.
// It reports whether they did.
func (p *jobPlot) keepTurnOpen(n int, told []*jobEnd) bool {
	before, last := previous(p.requests, n), told[len(told)-1]
	if before < 0 {
		return false
	}
	request := p.requests[before]
	results, all := p.model.Results(request)
	typed := func(job *jobEnd) bool { return job.Typed } // These alone make a request only in a turn that is under way.
	if !all {
		return false // An input has ended that turn, and the waits around it have seen to the jobs.
	} else if replied, _ := p.model.Replied(request); len(results) == 0 && !told[0].at.Before(replied) && !p.hasOnlyNotices(p.requests[n], typed) {
		return false
	} else if e := p.answering(request); e != nil && waitsFor(p.entries[:slices.Index(p.entries, e)], last.EndedJob) {
		return true
	}
	if len(results) == 0 {
		p.endWith(request, flow("afterJobs", number(last.inSession)))
	} else if call := p.callOf(request, results[len(results)-1].Index); call != nil {
		set(call, "afterJobs", number(last.inSession))
	}
	return true
}

// realShell is false if steps end the commands.
func (p *jobPlot) realShell() bool {
	_, controlled := p.journal.run.Tools.Tool("shell")
	return !controlled
}

// noteCalls adds to starts the calls that left a real command running.
func (p *jobPlot) noteCalls() {
	for _, request := range p.requests {
		results, _ := p.model.Results(request)
		for _, result := range results {
			if result.Job != "" && p.realShell() {
				p.starts[result.Job] = callAt(request, result.Index)
			}
		}
	}
}

// lastReply is the one with which a subagent ended, or nil if something else ended it.
func (p *jobPlot) lastReply(job *jobEnd) *holdPoint {
	for _, request := range slices.Backward(p.requests) {
		if request.Session != job.Name || request.Came.After(job.at) {
			continue
		}
		if _, whole := p.model.Replied(request); !whole || p.model.ReplyTo(request).Calls() > 0 {
			return nil
		}
		return endOf(request)
	}
	return nil
}

// holdUntilEnd holds a job, which is the so manyth to end, and releases it where it did.
func (p *jobPlot) holdUntilEnd(job *jobEnd, at *holdPoint, count int) {
	asked, told := p.askedBefore(job.at), p.toldIn(job)
	if before := previous(p.requests, told); before >= 0 && p.requests[before].Kind == model.Turn && p.requests[before].Came.Sub(job.at) < requestLag {
		asked = max(asked, p.requests[before].Number)
	}
	next := p.stepAt(job.at)
	if next != nil && at.typed == nil && runsTurns(next) && next.began.Before(at.request.Came) {
		return // It all happened within one step, and so without a pause.
	}
	if next == nil && (told < 0 || p.answering(p.requests[told]) == nil) { // The steps were over before it ended.
		if at.typed == nil && at.call >= 0 {
			p.hold(at)
		}
		return
	}
	name := p.hold(at)
	if name == "" {
		return
	}
	p.queueAhead(job, told)
	end := job.at
	if submit := p.overtaken(job, asked); submit != nil && submit != at.typed {
		end = justBefore(submit.began)
	}
	wait := step("waitForJobs", number(count))
	set(wait, "timeout", limitFor(job.at.Sub(p.journal.startOf(job.Name)), p.journal.run.Header.Timeout))
	p.waits[job] = (&entry{node: wait, forJob: true}).at(end)
	p.insert(p.release(name, at, end, asked), p.waits[job])
	p.entries = slices.DeleteFunc(p.entries, func(e *entry) bool { // The same wait, further down.
		return slices.Contains(e.jobs, job.ID) && cmp.Or(optionsOf(e.node), e.node).Value == optionsOf(wait).Value
	})
}

// holdForInputs holds the commands, or else the answer, of requests[n] if an input reached them after a job's end.
// They would otherwise run out while the scenario waits for that job.
func (p *jobPlot) holdForInputs(n int, jobs []*jobEnd) {
	request := p.requests[n]
	first, reply := slices.IndexFunc(jobs, func(job *jobEnd) bool { return job.at.After(request.Came) }), p.model.ReplyTo(request)
	if first < 0 || reply == nil {
		return
	}
	// What was interrupted has no end, and was over by its session's next request.
	over := time.Now()
	if next := slices.IndexFunc(p.requests[n+1:], func(r *model.Request) bool { return r.Session == request.Session }); next >= 0 {
		over = p.requests[n+1+next].Came
	}
	hold := func(at *holdPoint, end time.Time) {
		reached := func(e *entry) bool {
			return e.midway && e.began.After(jobs[first].at) && e.began.Before(cmp.Or(end, over))
		}
		if !slices.ContainsFunc(p.entries, reached) {
			return
		}
		if name := p.hold(at); name != "" && !end.IsZero() {
			p.release(name, at, p.clearOfSubmit(end), p.askedBefore(end))
		}
	}
	if reply.Calls() == 0 {
		end, whole := p.model.Replied(request)
		if !whole {
			end = time.Time{}
		}
		hold(endOf(request), end)
	}
	results, _ := p.model.Results(request)
	for index, call := range reply.ToolCalls() {
		var result model.Result
		if i := slices.IndexFunc(results, func(r model.Result) bool { return r.Index == index }); i >= 0 {
			result = results[i]
		}
		if call.Name == "shell" && result.Job == "" && p.realShell() {
			hold(callAt(request, index), result.At)
		}
	}
}
