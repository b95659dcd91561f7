package live

import (
	"slices"
	"strconv"

	"drive/engine/model"
)

// Nothing can keep OpenCode from beginning a turn as soon as a job has ended.
// So whatever else got into that turn's first request by chance has a request of its own in a scenario.

// meeting is a request that began a turn with more than one piece of news.
type meeting struct {
	request *model.Request
	// early are the jobs that get a turn before it, and last is the text that it then begins with.
	early []*jobEnd
	last  string
}

// meet is for a request that tells of jobs which ended between turns. It has no early jobs if a scenario can do the same.
// A typed command begins no turn, so it is enough to have that end first.
func (p *jobPlot) meet(request *model.Request, told []*jobEnd, prompt *entry) meeting {
	jobs := slices.DeleteFunc(slices.Clone(told), func(job *jobEnd) bool { return job.Typed })
	if len(jobs) == 0 || !p.woke(jobs[0], request, prompt) {
		return meeting{}
	}
	for _, job := range told {
		if start := p.starts[job.Name]; job.Typed && start != nil && job.at.After(jobs[0].at) {
			job.at = justBefore(jobs[0].at)
			start.typed.finishBy(justBefore(job.at))
		}
	}
	if prompt != nil {
		return meeting{request, jobs, p.promptIn(request)}
	}
	return meeting{request, jobs[:len(jobs)-1], jobs[len(jobs)-1].Notice}
}

// woke reports whether a job's end has brought about a request, with the help of no input but the prompt.
func (p *jobPlot) woke(job *jobEnd, request *model.Request, prompt *entry) bool {
	between := func(e *entry) bool {
		return e != prompt && !waits(verbOf(e.node)) && !answers(verbOf(e.node)) && e.began.After(job.at) && e.began.Before(request.Came)
	}
	return request.Came.Sub(job.exact) < requestLag && !slices.ContainsFunc(p.entries, between)
}

// tellApart gives each early job its turn. It renumbers the waits that follow, so it must be called for later requests first.
func (p *jobPlot) tellApart(m meeting) {
	reply := p.alone(m.request)
	if reply == nil || slices.ContainsFunc(m.early, func(job *jobEnd) bool { return p.waits[job] == nil }) {
		return
	}
	for _, e := range p.entries {
		if e.asked >= m.request.Number {
			e.askMore(len(m.early))
		}
	}
	for n, job := range m.early {
		wait := p.untilAsked(m.request.Number)
		wait.askMore(n)
		p.insert(slices.Index(p.entries, p.waits[job])+1, wait)
		answer := step("queue", flow("when", literal(opening(job.Notice)), "reply", literal(StockAnswer)))
		p.insert(min(slices.Index(p.entries, reply), slices.Index(p.entries, wait)), &entry{node: answer})
	}
	if when := p.model.ReplyTo(m.request).When; when.Text != "" || when.Regex != nil {
		set(optionsOf(reply.node), "when", literal(opening(m.last)))
	}
	p.draft.Notes = append(p.draft.Notes, togetherNote)
}

// askMore is for an "expectRequests" of the journal's own.
func (e *entry) askMore(more int) {
	count := field(optionsOf(e.node), "count")
	least, _ := strconv.Atoi(field(count, "min").Value)
	set(count, "min", number(least+more))
	e.asked += more
}
