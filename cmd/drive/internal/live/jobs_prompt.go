package live

import (
	"slices"
	"time"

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

// overtaken is the step that sends a prompt or a command, if a job ended as that was being done and before it had its effect.
// The job is to be released at end, once there have been so many requests.
func (p *jobPlot) overtaken(job *jobEnd, end time.Time, asked int) *entry {
	if next := p.stepAt(end); next != nil && verbOf(next.node) == "submit" && next.began.Sub(job.at) < requestLag {
		if last := p.lastAhead(next); asked <= p.askedBefore(next.began) || last != nil && asked <= last.Number {
			return next
		}
	} else if sent := p.lastSubmit(end); sent != nil && !job.Typed {
		if told := p.toldIn(job); told >= 0 && told < p.promptOf(sent) {
			return sent
		}
	}
	return nil
}
