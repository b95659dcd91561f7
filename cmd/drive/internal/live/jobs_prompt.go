package live

import (
	"slices"
	"time"

	"drive/engine/model"
)

// A job can end just as a prompt is being sent. Its turn then begins first, and the prompt joins that turn or follows it.

// queueAhead moves up the reply to the turn that a job began, which is requests[told], if it was queued only after a "waitForIdle"
// that follows the job's end. That wait was written an instant too soon to know of the turn.
func (p *jobPlot) queueAhead(job *jobEnd, told int) {
	if told < 0 || job.Typed || p.requests[told].Came.Sub(job.at) > requestLag {
		return
	}
	reply, next := p.answering(p.requests[told]), p.stepAt(job.at)
	from, to := slices.Index(p.entries, next), slices.Index(p.entries, reply)
	idles := func(e *entry) bool { return verbOf(e.node) == "waitForIdle" }
	acts := func(e *entry) bool { return setsGoing(verbOf(e.node)) }
	if from < 0 || to < from || verbOf(reply.node) != "queue" || !slices.ContainsFunc(p.entries[from:to], idles) || slices.ContainsFunc(p.entries[from:to], acts) {
		return
	}
	rank := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(p.entries[from:to+1], func(a, b *entry) int { return rank[verbOf(a.node) == "queue"] - rank[verbOf(b.node) == "queue"] })
}

func justBefore(moment time.Time) time.Time { return moment.Add(-time.Nanosecond) }

// aheadOfPrompt has jobs end before a prompt is sent, if they ended while it was on its way and are told in its request.
// Those that ended earlier stay ahead of them. It gives the step that sends the prompt, or nil if the request has none.
func (p *jobPlot) aheadOfPrompt(request *model.Request, jobs []*jobEnd) *entry {
	if request.Subagent || p.promptIn(request) == "" {
		return nil
	}
	prompt := p.sentBefore(request.Came, p.promptIn(request))
	if prompt == nil || !p.keptOpen[request] && request.Came.Sub(prompt.done) > 2*requestLag {
		return nil // It has come by another way, such as an "agent".
	}
	ahead := false
	for _, job := range slices.Backward(jobs) {
		ahead = ahead || tells(request, job.EndedJob) && (!p.keptOpen[request] || job.at.Before(prompt.done))
		if ahead && job.at.After(prompt.began) {
			job.at = justBefore(prompt.began)
		}
	}
	return prompt
}

// overtaken is the step that sends a prompt or a command, if a job ended as that was being done and before it had its effect.
// The job is to be released once there have been so many requests.
func (p *jobPlot) overtaken(job *jobEnd, asked int) *entry {
	if next := p.stepAt(job.at); next != nil && next.submits() && next.began.Sub(job.at) < requestLag {
		if last := p.lastAhead(next); asked <= p.askedBefore(next.began) || last != nil && asked <= last.Number {
			return next
		}
	} else if sent := p.lastSubmit(job.at); sent != nil && !job.Typed {
		if told, last := p.toldIn(job), p.lastAhead(sent); told >= 0 && last != nil && p.requests[told].Number <= last.Number {
			return sent
		}
	}
	return nil
}
