package live

import (
	"slices"
	"strconv"
	"time"

	"gopkg.in/yaml.v3"

	"drive/engine/model"
	"drive/engine/opencode"
)

// A command that is typed after "!" keeps its own time too, and if it ends in a turn the model is asked once more.
// So one that ran beside a turn or a job's end is held as a job is, and then counts as one.

// withTypedCommands gives copies of the ends that a scenario has to wait for, in their order.
func (p *jobPlot) withTypedCommands() (jobs []*jobEnd) {
	var senders []*entry
	for _, command := range slices.Backward(p.journal.commands) {
		end := slices.IndexFunc(p.journal.ends, func(job *jobEnd) bool { return job.Ends(command) })
		over := time.Now()
		if end >= 0 {
			over = p.journal.ends[end].exact
		}
		if !p.hadCompany(command, over) {
			continue
		}
		// The server's time is cut to milliseconds.
		if sent := p.sentBefore(command.Began.Add(time.Millisecond), command.Text, senders...); sent != nil {
			senders = append(senders, sent)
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

// hadCompany reports whether a job ended, or the session had a turn, with no wait for rest between that and a command that was over by then.
func (p *jobPlot) hadCompany(command opencode.TypedCommand, over time.Time) bool {
	from, until := time.Time{}, time.Now()
	narrow := func(step *yaml.Node, done time.Time) {
		switch {
		case !awaitsRest(verbOf(step)):
		case done.Before(command.Began) && done.After(from):
			from = done
		case done.After(over) && done.Before(until):
			until = done
		}
	}
	for _, e := range p.entries {
		narrow(e.node, e.done)
		for _, d := range e.deeds {
			narrow(d.node, d.done)
		}
	}
	ended := func(job *jobEnd) bool { return !job.Typed && job.exact.After(from) && job.exact.Before(until) }
	open := func(r *model.Request) bool {
		return r.Session == command.Session && r.Came.Before(until) && p.lastedPast(r, from)
	}
	return slices.ContainsFunc(p.journal.ends, ended) || slices.ContainsFunc(p.requests, open)
}

// count adds a command that is now held to the numbers of the jobs from it on, and to those of the journal's waits for them.
// It stops counting once its notice is gone, as after "/undo".
func (p *jobPlot) count(command *jobEnd, later []*jobEnd) {
	var ids []string
	for _, job := range later {
		if command.listed.Before(job.at) {
			break
		} else if ids = append(ids, job.ID); job.Session == command.Session {
			job.inSession++
		}
	}
	for _, e := range p.entries {
		if slices.ContainsFunc(e.jobs, func(id string) bool { return slices.Contains(ids, id) }) && optionsOf(e.node) != nil {
			if before, err := strconv.Atoi(optionsOf(e.node).Value); err == nil {
				set(e.node, "waitForJobs", number(before+1))
			}
		}
	}
}
