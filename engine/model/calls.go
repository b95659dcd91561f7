package model

import (
	"fmt"
	"slices"
	"time"
)

// MadeUpID and a number are the id of a call that was given none.
const MadeUpID = "drive_call_"

// madeCall is a tool call that went out.
type madeCall struct {
	// number is its place among all calls, index that in its reply, and request the number of the one that got the reply.
	number, index, request int
	session                string
	afterJobs              int
	origin                 any
}

// Result is the end of the call at Index among a reply's calls.
type Result struct {
	Index int
	At    time.Time
	// Job is OpenCode's name for the command, if the call has left one running.
	Job string
}

// identify gives a call that is going out its id.
func (s *stream) identify(call ToolCall) string {
	m := s.model
	m.mu.Lock()
	defer m.mu.Unlock()
	id := call.ID
	for n := len(m.calls) + 1; id == ""; n++ {
		free := fmt.Sprint(MadeUpID, n)
		if _, used := m.calls[free]; !used {
			id = free
		}
	}
	m.made++
	m.calls[id] = madeCall{
		number: m.made, index: len(s.calls), request: s.request.Number,
		session: s.request.Session, afterJobs: call.AfterJobs, origin: call.Origin,
	}
	return id
}

// Origin is that of the tool call that went out with this id, or nil.
func (m *Model) Origin(callID string) any {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.calls[callID].origin
}

// CallNumber is the place of the last tool call with this id among all that went out.
func (m *Model) CallNumber(callID string) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.calls[callID].number
}

// CallEnded notes that the tool of a call has its result. It gives the call's session and its AfterJobs.
func (m *Model) CallEnded(callID, job string) (session string, after AfterJobs) {
	m.mu.Lock()
	defer m.mu.Unlock()
	call := m.calls[callID]
	if i := call.request - m.forgotten - 1; i >= 0 {
		m.requests[i].results = append(m.requests[i].results, Result{call.index, time.Now(), job})
	}
	return call.session, AfterJobs{call.afterJobs, call.origin}
}

// Results has those of the calls in a request's reply, in the order in which they came.
// all is false if one has given none, as when it was refused or interrupted.
func (m *Model) Results(r *Request) (results []Result, all bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clip(r.results), r.rule == nil || len(r.results) == r.rule.Calls()
}
