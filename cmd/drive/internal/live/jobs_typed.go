package live

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"drive/engine/model"
	"drive/engine/opencode"
)

// A command that is typed after "!" keeps its own time too, and if it ends in a turn the model is asked once more.
// So one that ran beside a turn or a job's end is held as a job is, and then counts as one.

// withTypedCommands gives copies of the ends that a scenario has to wait for, in their order.
func (p *jobPlot) withTypedCommands() (jobs []*jobEnd) {
	for _, command := range p.journal.commands {
		end := slices.IndexFunc(p.journal.ends, func(job *jobEnd) bool { return job.Ends(command) })
		over := time.Now()
		if end >= 0 {
			over = p.journal.ends[end].exact
		}
		if !p.hadCompany(command, p.restAfter(over)) {
			continue
		}
		// The server's time is cut to milliseconds.
		if sent := p.sentBefore(command.Began.Add(time.Millisecond)); sent != nil {
			sent.finishBy(command.Began) // What the command has brought about comes after it.
			if end >= 0 && p.journal.ends[end].uncounted {
				p.starts[command.Name] = &holdPoint{typed: sent}
			}
		}
	}
	for _, end := range p.journal.ends {
		if job := *end; !job.uncounted || p.starts[job.Name] != nil {
			job.at = job.exact
			jobs = append(jobs, &job)
		}
	}
	slices.SortStableFunc(jobs, byEnd)
	for n, job := range jobs {
		if job.uncounted {
			p.count(job, jobs[n:])
		}
	}
	return jobs
}

// restAfter is the time until which a command that ended then can be mixed up with what follows.
func (p *jobPlot) restAfter(end time.Time) time.Time {
	limit := end.Add(requestLag)
	note := func(step *yaml.Node, done time.Time) {
		if awaitsRest(step) && done.After(end) && done.Before(limit) {
			limit = done
		}
	}
	for _, e := range p.entries {
		note(e.node, e.done)
		for _, d := range e.deeds {
			note(d.node, d.done)
		}
	}
	return limit
}

// hadCompany reports whether a job ended, or the command's session had a turn, between the command's start and a time.
func (p *jobPlot) hadCompany(command opencode.TypedCommand, until time.Time) bool {
	ended := func(job *jobEnd) bool {
		return !job.Typed && job.exact.After(command.Began) && job.exact.Before(until)
	}
	open := func(r *model.Request) bool {
		replied, _ := p.model.Replied(r)
		results, _ := p.model.Results(r)
		later := replied.IsZero() || replied.After(command.Began) || len(results) > 0 && results[len(results)-1].At.After(command.Began)
		return r.Session == command.Session && r.Came.Before(until) && later
	}
	return slices.ContainsFunc(p.journal.ends, ended) || slices.ContainsFunc(p.requests, open)
}

// count adds a command that is now held to the numbers of the jobs from it on, and to those of the journal's waits for them.
func (p *jobPlot) count(command *jobEnd, later []*jobEnd) {
	for _, job := range later {
		if job.Session == command.Session {
			job.inSession++
		}
	}
	for _, e := range p.entries {
		if options := optionsOf(e.node); len(e.jobs) > 0 && options != nil && e.done.After(command.at) {
			if before, err := strconv.Atoi(options.Value); err == nil {
				set(e.node, "waitForJobs", number(before+1))
			}
		}
	}
}

// onlyTyped reports whether a request has no news but the ends of typed commands, which only a turn under way tells of.
func (p *jobPlot) onlyTyped(request *model.Request) bool {
	return !slices.ContainsFunc(request.NewMessages(), func(m model.Message) bool {
		return !slices.ContainsFunc(p.journal.ends, func(job *jobEnd) bool { return job.Typed && strings.Contains(m.Text, job.Notice) })
	})
}
