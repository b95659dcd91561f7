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
	for _, submit := range slices.Clone(p.entries) {
		if verbOf(submit.node) != "submit" {
			continue
		}
		since := p.unwatchedSince(submit)
		if last := p.lastAhead(submit); last != nil && last.Came.After(since) {
			p.insert(slices.Index(p.entries, submit), p.untilAsked(last.Number).at(submit.began))
		}
		if at := p.joined(submit, since); at != nil {
			if name := p.hold(at); name != "" {
				p.insert(slices.Index(p.entries, submit)+1, (&entry{node: step("release", word(name))}).at(submit.done))
			}
		}
	}
}

// lastAhead is the last request that came before a submit had its effect, or nil.
// A submit that is neither prompt nor command, such as the answer in a dialog, may itself have brought a request about.
func (p *jobPlot) lastAhead(submit *entry) *model.Request {
	prompt := p.promptOf(submit)
	for n, request := range slices.Backward(p.requests) {
		if n < prompt || prompt < 0 && request.Came.Before(submit.done) && (typesCommand(submit) || p.hasOnlyNotices(request, anyJob)) {
			return request
		}
	}
	return nil
}

func textOf(submit *entry) string {
	return cmp.Or(field(optionsOf(submit.node), "text"), optionsOf(submit.node)).Value
}

func typesCommand(submit *entry) bool { return strings.HasPrefix(textOf(submit), "!") }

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
		if !is(verbOf(before.node), "queue", "serve", "holdCommand") && !before.forJob {
			return before.done
		}
	}
	return e.began
}

// joined is where to hold the turn that was under way during a submit, if its prompt or command came just before the next request.
// It may be nil.
func (p *jobPlot) joined(submit *entry, since time.Time) *holdPoint {
	n := p.promptOf(submit)
	if typesCommand(submit) {
		n = slices.IndexFunc(p.requests, func(r *model.Request) bool {
			return r.Came.After(submit.done) && r.Came.Sub(submit.done) < requestLag && !r.Subagent
		})
	}
	if n < 0 || previous(p.requests, n) < 0 || !p.journal.run.HasJobs() {
		return nil
	}
	next, request, at := p.requests[n], p.requests[previous(p.requests, n)], slices.Index(p.entries, submit)
	reply := p.model.ReplyTo(request)
	moves := func(e *entry) bool {
		return e.began.Before(next.Came) && !e.forJob && !waits(verbOf(e.node)) && verbOf(e.node) != "queue"
	}
	alone := len(next.NewMessages()) == 1 && next.Prompted() && request.Came.Before(since)
	if reply == nil || alone || !p.lastedPast(request, since) || slices.ContainsFunc(p.entries[at+1:], moves) {
		return nil
	}
	if results, _ := p.model.Results(request); len(results) > 0 {
		if last := results[len(results)-1]; last.Job == "" && reply.ToolCalls()[last.Index].Name == "shell" && p.realShell() {
			return callAt(request, last.Index)
		}
	}
	// A reply that is held counts as work, keeps its last call from running, and cannot be released before its own step.
	rests := func(e *entry) bool { return awaitsRest(e.node) && e.done.After(request.Came) }
	if reply.Calls() > 0 && request.Came.Before(since) || slices.ContainsFunc(p.entries[:at], rests) {
		return nil
	} else if answer := p.answering(request); slices.Index(p.entries, answer) > slices.Index(p.entries, submit) {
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

// promptOf is the index of the request that has a submit's text as a prompt and followed it at once, or -1.
func (p *jobPlot) promptOf(submit *entry) int {
	n := slices.IndexFunc(p.requests, func(r *model.Request) bool {
		return r.Came.After(submit.began) && r.Came.Sub(submit.done) < requestLag && !r.Subagent && strings.Contains(p.promptIn(r), strings.TrimSpace(textOf(submit)))
	})
	if n < 0 || p.lastSubmit(p.requests[n].Came) != submit {
		return -1
	}
	return n
}

// lastSubmit is the last to begin before a time that is in no other step, or nil.
func (o *outline) lastSubmit(moment time.Time) *entry {
	for _, e := range slices.Backward(o.entries) {
		if verbOf(e.node) == "submit" && e.began.Before(moment) {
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

// sentBefore is the last step to begin before a time that can have sent a prompt or a command, or nil. It is unrolled from whatever it was in.
func (o *outline) sentBefore(moment time.Time) *entry {
	sends := func(node *yaml.Node, began time.Time) bool {
		return began.Before(moment) && (verbOf(node) == "submit" || presses(node, "enter"))
	}
	for at := len(o.entries) - 1; at >= 0; at-- {
		if e := o.entries[at]; sends(e.node, e.began) {
			return e
		} else if slices.ContainsFunc(e.deeds, func(d *deed) bool { return sends(d.node, d.began) }) {
			o.unroll(at)
			return o.sentBefore(moment)
		}
	}
	return nil
}
