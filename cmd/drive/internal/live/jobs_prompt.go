package live

import (
	"slices"
	"strings"
	"time"

	"drive/engine/model"
)

// A job can end just as a prompt is being sent. Its turn then begins first, and the prompt joins that turn or follows it.

// afterItsReply is the time at which to release a job. That is its end, unless the waits that follow were written
// an instant too soon to know of its turn, whose reply was queued only after them.
func (p *jobPlot) afterItsReply(job *jobEnd, told int) time.Time {
	if told < 0 {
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

// beforePrompt is for a job that ended during a "submit" or just before it, and is told in requests[told]. If its turn began ahead of
// the prompt, it gives the last request that did not have the prompt yet, and else nil.
func (p *jobPlot) beforePrompt(submit *entry, told int) (last *model.Request) {
	isPrompt := func(m model.Message) bool {
		return m.Role == "user" && !slices.ContainsFunc(p.journal.ends, func(job *jobEnd) bool { return strings.Contains(m.Text, job.Notice) })
	}
	for n := told; n >= 0 && n < len(p.requests); n++ {
		switch request := p.requests[n]; {
		case request.Session != p.requests[told].Session:
		case slices.ContainsFunc(request.NewMessages(), isPrompt):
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
	name := p.hold(&holdPoint{request, -1})
	at := slices.Index(p.entries, submit)
	if name != "" {
		p.insert(at+1, (&entry{node: step("release", word(name))}).at(submit.done))
	}
	p.insert(at, p.untilAsked(request.Number).at(submit.began))
}
