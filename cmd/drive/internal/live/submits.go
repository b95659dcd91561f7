package live

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"drive/engine/model"
)

// The waits before a "submit" lead to the moment at which its typing began, and a turn moves on while that is done.
// So the submit waits for what came meanwhile, and the turn waits for the prompt.

// settleSubmits is for after the jobs have their places. A submit inside another step has had no pause before it.
func (p *jobPlot) settleSubmits() {
	for _, submit := range slices.Backward(slices.Clone(p.entries)) { // Of those in one reply, the last is to release it.
		if !submit.submits() {
			continue
		}
		since, last := p.unwatchedSince(submit), p.lastAhead(submit)
		if at := p.joined(submit, since); at != nil {
			if name := p.hold(at); name != "" {
				p.releaseAfter(submit, name, at.request)
				if at.call < 0 && last != nil && last.Number > at.request.Number {
					last = at.request // A subagent of that reply now starts only at the release.
				}
			}
		}
		if last != nil && last.Came.After(since) {
			p.insert(slices.Index(p.entries, submit), p.untilAsked(last.Number).at(submit.began))
		}
	}
}

// releaseAfter adds that step after a submit. It may wait for the end of a reply, so it follows the checks that came sooner.
func (o *outline) releaseAfter(submit *entry, name string, request *model.Request) {
	replied, _ := o.model.Replied(request)
	at := slices.Index(o.entries, submit) + 1
	for at < len(o.entries) && waits(verbOf(o.entries[at].node)) && o.entries[at].done.Before(replied) {
		at++
	}
	o.insert(at, (&entry{node: step("release", word(name))}).at(o.entries[at-1].done))
}

// lastAhead is the last request that came before a submit had its effect, or nil.
// A submit that is neither prompt nor command, such as the answer in a dialog, may itself have brought a request about.
func (p *jobPlot) lastAhead(submit *entry) *model.Request {
	prompt, until := p.promptOf(submit), p.nextMove(submit)
	for n, request := range slices.Backward(p.requests) {
		ahead := n < prompt && request.Came.Sub(submit.done) < requestLag
		if prompt < 0 {
			ahead = request.Came.Before(submit.done) && (typesCommand(submit) || p.hasOnlyNotices(request, anyJob))
		}
		if ahead && request.Kind == model.Turn && request.Came.Before(until) {
			return request
		}
	}
	return nil
}

// nextMove is when the first step after an entry began that can bring a request about, or else now.
func (o *outline) nextMove(after *entry) time.Time {
	for _, e := range o.entries[slices.Index(o.entries, after)+1:] {
		if !e.forJob && setsGoing(verbOf(e.node)) {
			return e.began
		}
	}
	return time.Now()
}

func textOf(submit *yaml.Node) string {
	return cmp.Or(field(optionsOf(submit), "text"), optionsOf(submit)).Value
}

// submits reports whether an entry is a "submit", or the Enter of one that was written as two steps.
func (e *entry) submits() bool { return e.sends != "" || verbOf(e.node) == "submit" }

// text is for an entry that submits.
func (e *entry) text() string { return cmp.Or(e.sends, textOf(e.node)) }

func typesCommand(submit *entry) bool { return strings.HasPrefix(submit.text(), "!") }

// clearOfSubmit is the time at which to release what ended then. If that was during a submit, it is before or after that step.
func (p *jobPlot) clearOfSubmit(end time.Time) time.Time {
	submit := p.lastSubmit(end)
	if submit == nil {
		return end
	} else if last := p.lastAhead(submit); last != nil && last.Came.After(end) {
		return justBefore(submit.began)
	} else if end.Before(submit.done) && (typesCommand(submit) || p.promptOf(submit) >= 0) {
		return submit.done
	}
	return end
}

// unwatchedSince is the time from which no step before an entry has had to do with the requests.
func (o *outline) unwatchedSince(e *entry) time.Time {
	for _, before := range slices.Backward(o.entries[:slices.Index(o.entries, e)]) {
		if is(verbOf(before.node), "queue", "serve", "holdCommand") || before.forJob {
			continue
		}
		if n := slices.IndexFunc(o.requests, func(r *model.Request) bool { return r.Number == before.unseen }); n >= 0 && o.requests[n].Came.Before(before.done) {
			return justBefore(o.requests[n].Came)
		}
		return before.done
	}
	return e.began
}

// joined is where to hold the turn that was under way during a submit, so that its next request does not go out too soon. It may be nil.
func (p *jobPlot) joined(submit *entry, since time.Time) *holdPoint {
	n := p.firstAfter(submit)
	if n < 0 || previous(p.requests, n) < 0 || !p.journal.run.HasJobs() {
		return nil
	}
	next, request := p.requests[n], p.requests[previous(p.requests, n)]
	replied, whole := p.model.Replied(request)
	results, all := p.model.Results(request)
	alone := len(next.NewMessages()) == 1 && next.Prompted() // It would have that request to itself in any case.
	if request.Kind != model.Turn || !whole || !all || alone || !p.lastedPast(request, since) {
		return nil
	}
	var last model.Result
	var call model.ToolCall
	if len(results) > 0 {
		last = results[len(results)-1]
		call = p.model.ReplyTo(request).ToolCalls()[last.Index]
	}
	inner := p.requests[n-1]
	awaitsLater := func(e *entry) bool { return e.asked > request.Number }
	switch {
	case p.nextMove(submit).Before(replied): // It may take that step for the reply to get so far.
	case call.Name == "shell" && last.Job == "" && p.realShell():
		return callAt(request, last.Index)
	case p.nextMove(submit).Before(next.Came): // Or for a subagent to.
	case call.Name == "subagent" && call.Input["background"] != true && inner.Subagent && p.model.ReplyTo(inner) != nil && !inner.GetsToolCall():
		return p.endUntil(submit, inner)
	// A reply that is held keeps its last call from running, so no wait may depend on that.
	case len(results) == 0 || replied.After(since) && !slices.ContainsFunc(p.entries[:slices.Index(p.entries, submit)], awaitsLater):
		return p.endUntil(submit, request)
	}
	return nil
}

// endUntil is the end of a reply, if that can be held until after a submit. It would count as work, and must be queued by then.
func (o *outline) endUntil(submit *entry, request *model.Request) *holdPoint {
	answer := o.answering(request)
	before := o.entries[:slices.Index(o.entries, submit)]
	if !slices.Contains(before, answer) || slices.ContainsFunc(before, func(e *entry) bool { return awaitsRest(verbOf(e.node)) && e.done.After(request.Came) }) {
		return nil
	}
	return endOf(request)
}

// lastedPast reports whether the reply to a request, or one of its calls, was not over by then.
func (o *outline) lastedPast(request *model.Request, moment time.Time) bool {
	replied, _ := o.model.Replied(request)
	results, _ := o.model.Results(request)
	return replied.IsZero() || replied.After(moment) || len(results) > 0 && results[len(results)-1].At.After(moment)
}

// firstAfter is the index of the first request that has a submit's prompt or follows the start of its command, or -1.
func (p *jobPlot) firstAfter(submit *entry) int {
	n := slices.IndexFunc(p.requests, func(r *model.Request) bool {
		if typesCommand(submit) {
			return !r.Subagent && r.Came.After(submit.done)
		}
		return !r.Subagent && r.Came.After(submit.began) && strings.Contains(p.promptIn(r), strings.TrimSpace(submit.text()))
	})
	if n < 0 || p.lastSubmit(p.requests[n].Came) != submit {
		return -1
	}
	return n
}

// promptOf is firstAfter for a prompt, and else -1.
func (p *jobPlot) promptOf(submit *entry) int {
	if typesCommand(submit) {
		return -1
	}
	return p.firstAfter(submit)
}

// lastSubmit is the last to begin before a time that is in no other step, or nil.
func (o *outline) lastSubmit(moment time.Time) *entry {
	for _, e := range slices.Backward(o.entries) {
		if e.submits() && e.began.Before(moment) {
			return e
		}
	}
	return nil
}

// promptIn is the newest message of a request that the user has sent since the last, or "".
func (p *jobPlot) promptIn(request *model.Request) string {
	for _, m := range slices.Backward(request.NewMessages()) {
		if m.Role == "user" && !p.isNotice(m, anyJob) {
			return m.Text
		}
	}
	return ""
}

func anyJob(*jobEnd) bool { return true }

// isNotice reports whether a message tells of the end of a job of some kind.
func (p *jobPlot) isNotice(m model.Message, kind func(*jobEnd) bool) bool {
	return slices.ContainsFunc(p.journal.ends, func(job *jobEnd) bool { return kind(job) && strings.Contains(m.Text, job.Notice) })
}

func (p *jobPlot) hasOnlyNotices(request *model.Request, kind func(*jobEnd) bool) bool {
	news := request.NewMessages()
	return len(news) > 0 && !slices.ContainsFunc(news, func(m model.Message) bool { return !p.isNotice(m, kind) })
}

// sentBefore is the last step to begin before a time that can have sent a text and is not taken, or nil. It is unrolled from whatever it was in.
func (o *outline) sentBefore(moment time.Time, text string, taken ...*entry) *entry {
	sends := func(node *yaml.Node, began time.Time) bool {
		if verbOf(node) != "submit" {
			return began.Before(moment) && presses(node, "enter")
		}
		own := strings.TrimPrefix(textOf(node), "!")
		return began.Before(moment) && (strings.Contains(own, "${{") || strings.Contains(text, strings.TrimSpace(own)))
	}
	for at, e := range slices.Backward(o.entries) {
		if sends(e.node, e.began) && !slices.Contains(taken, e) {
			return e
		} else if slices.ContainsFunc(e.deeds, func(d *deed) bool { return sends(d.node, d.began) }) {
			o.unroll(at)
			return o.sentBefore(moment, text, taken...)
		}
	}
	return nil
}
