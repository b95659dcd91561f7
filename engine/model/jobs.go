package model

import (
	"context"
	"slices"
)

type (
	// JobHold keeps a job in the background from ending until it is released. In a ToolCall that job is the call's.
	// As a part it holds the session that gets the reply, which counts as at work and not as standing at a Hold.
	JobHold struct {
		Name string
		// Origin is as in a ToolCall.
		Origin any
	}
	// AfterJobs is a part at which a reply waits for Options.AwaitJobs.
	AfterJobs struct {
		Count  int
		Origin any
	}
)

// HeldJob is one use of a JobHold.
type HeldJob struct {
	JobHold
	// Session is the one that got the reply. It is the job itself if InReply is set, and else its owner.
	Session string
	InReply bool
	// Typed is set for a command that the user types, which has no Session here.
	Typed bool

	released bool
}

// HeldJobs lists those that are not released, oldest first.
func (m *Model) HeldJobs() []*HeldJob {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.heldJobs)
}

// Standing has the name of each Hold and JobHold at which a reply stands.
func (m *Model) Standing() (names []string) {
	for _, hold := range m.Held() {
		names = append(names, hold.Name)
	}
	for _, job := range m.HeldJobs() {
		if job.InReply {
			names = append(names, job.Name)
		}
	}
	return names
}

// ReleaseJob lets a job end. A command need not have come to its end yet.
func (m *Model) ReleaseJob(job *HeldJob) {
	m.change(func() {
		if job.InReply && !job.released {
			m.streaming++
		}
		job.released, m.heldJobs = true, slices.DeleteFunc(m.heldJobs, func(other *HeldJob) bool { return other == job })
	})
}

// AwaitRelease returns once the job is released, or ctx ends.
func (m *Model) AwaitRelease(ctx context.Context, job *HeldJob) error {
	return m.until(ctx, func() bool { return job.released })
}

// HoldCommand passes a job on to Options.HoldCommand, and lists it until it is released.
func (m *Model) HoldCommand(callID string, job *HeldJob) {
	m.options.HoldCommand(callID, job)
	m.change(func() { m.heldJobs = append(m.heldJobs, job) })
}

func (s *stream) holdJob(hold JobHold) error {
	m, job := s.model, &HeldJob{JobHold: hold, Session: s.request.Session, InReply: true}
	m.change(func() {
		s.countSent()
		m.heldJobs = append(m.heldJobs, job)
		m.streaming--
	})
	defer m.ReleaseJob(job) // The client may have gone.
	return m.AwaitRelease(s.ctx, job)
}

// Concludes reports whether the newest reply in a session ends its turn without the help of a step or a job.
func (m *Model) Concludes(session string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range slices.Backward(m.requests) {
		if r.Session == session {
			return r.rule != nil && !slices.ContainsFunc(r.rule.Parts, keepsTurnOpen) &&
				!slices.ContainsFunc(m.held, func(s *stop) bool { return s.request == r })
		}
	}
	return false
}

func keepsTurnOpen(part Part) bool {
	switch part.(type) {
	case Text, Reasoning, Pause, Usage, Finish, *Hold:
		return false
	}
	return true
}
