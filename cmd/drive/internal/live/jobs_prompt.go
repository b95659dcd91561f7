package live

import (
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"drive/engine/model"
)

// A job can end just as a prompt is being sent. Its turn then begins first, and the prompt joins that turn or follows it.

// afterItsReply is the time at which to release a job. That is its end, unless the waits that follow were written
// an instant too soon to know of its turn, whose reply was queued only after them.
func (p *jobPlot) afterItsReply(job *jobEnd, told int) time.Time {
	if told < 0 || job.Typed {
		return job.at
	}
	request := p.requests[told]
	reply := p.answering(request)
	from, to := slices.Index(p.entries, p.stepAt(job.at)), slices.Index(p.entries, reply)
	matters := func(e *entry) bool {
		return !is(verbOf(e.node), "queue", "waitFor", "waitForIdle", "expectRequests") || e.asked >= request.Number || e.done.After(request.Came) && !e.answers
	}
	if from < 0 || to < from || verbOf(reply.node) != "queue" || reply.done.Sub(job.at) > requestLag || slices.ContainsFunc(p.entries[from:to], matters) {
		return job.at
	}
	return reply.done
}

// promptIn is the newest message of a request that the user has sent since the last, or "".
func (p *jobPlot) promptIn(request *model.Request) string {
	for _, m := range slices.Backward(request.NewMessages()) {
		if m.Role == "user" && !slices.ContainsFunc(p.journal.ends, func(job *jobEnd) bool { return strings.Contains(m.Text, job.Notice) }) {
			return m.Text
		}
	}
	return ""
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

func justBefore(moment time.Time) time.Time { return moment.Add(-time.Nanosecond) }

// aheadOfPrompt has jobs end before a prompt is sent, if they ended while it was on its way and are told in its request.
// It gives the step that sends the prompt, or nil if the request has none.
func (p *jobPlot) aheadOfPrompt(request *model.Request, told []*jobEnd) *entry {
	if request.Subagent || p.promptIn(request) == "" {
		return nil
	}
	prompt := p.sentBefore(request.Came)
	if prompt == nil || !p.keptOpen[request] && request.Came.Sub(prompt.done) > 2*requestLag {
		return nil // It has come by another way, such as an "agent".
	}
	for _, job := range told {
		if job.at.After(prompt.began) && (!p.keptOpen[request] || job.at.Before(prompt.done)) {
			job.at = justBefore(prompt.began)
		}
	}
	return prompt
}

// overtaken is the "submit" that was under way at a job's end or about to be, or the step whose prompt was still on its way then.
// It is nil if there is none. The job is told in requests[told], and is to be released at end.
func (p *jobPlot) overtaken(job *jobEnd, end time.Time, told int) *entry {
	if next := p.stepAt(end); next != nil && verbOf(next.node) == "submit" && next.began.Sub(job.at) < requestLag {
		return next
	}
	if told < 0 || job.Typed {
		return nil
	}
	// Looking for the step may unroll it, so the requests are asked first.
	soon := func(r *model.Request) bool { return r.Came.Sub(job.at) < requestLag && p.promptIn(r) != "" }
	if !slices.ContainsFunc(p.requests[told+1:], soon) {
		return nil
	} else if sent := p.sentBefore(end); sent != nil && p.beforePrompt(sent, told) != nil {
		return sent
	}
	return nil
}

// beginTurnFirst is for a job that is released ahead of a "submit" and told in requests[told].
// If its turn began before the submit had its effect, the submit waits for that.
func (p *jobPlot) beginTurnFirst(job *jobEnd, told int, submit *entry) {
	if last := p.beforePrompt(submit, told); last != nil {
		p.holdForPrompt(last, submit)
	} else if request := p.requests[told]; p.promptIn(request) == "" && request.Came.Sub(job.at) < requestLag && !p.keptOpen[request] {
		p.insert(slices.Index(p.entries, submit), p.untilAsked(request.Number).at(submit.began))
	}
}

// beforePrompt gives the last request from requests[told] on that did not have the prompt of a "submit" yet, or nil if that has sent none.
func (p *jobPlot) beforePrompt(submit *entry, told int) (last *model.Request) {
	for n := told; n < len(p.requests); n++ {
		switch request := p.requests[n]; {
		case request.Session != p.requests[told].Session:
		case p.promptIn(request) != "":
			if p.sentBefore(request.Came) != submit {
				return nil
			}
			return last
		case request.Came.Sub(submit.done) > requestLag:
			return nil
		default:
			last = request
		}
	}
	return nil
}

// holdForPrompt has a "submit" come while the reply to a request is under way.
func (p *jobPlot) holdForPrompt(request *model.Request, submit *entry) {
	name := p.hold(endOf(request))
	at := slices.Index(p.entries, submit)
	if name != "" {
		p.insert(at+1, (&entry{node: step("release", word(name))}).at(submit.done))
	}
	p.insert(at, p.untilAsked(request.Number).at(submit.began))
}
