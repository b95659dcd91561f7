// Package model is a language model that says what it was told to: an
// OpenAI-compatible chat endpoint that plays scripted replies.
package model

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// Part is one thing that a reply does.
type Part interface{ part() }

// Pace is how text is streamed. Its zero value is quick, in uneven chunks.
type Pace struct {
	ChunkSize int
	Delay     time.Duration
}

// The parts of a reply.
type (
	// Text is a piece of the answer.
	Text struct {
		Text string
		Pace Pace
	}
	// Reasoning is a piece of thinking.
	Reasoning Text
	// ToolCall calls a tool. CutAfter ends the stream, and HoldAfter reaches
	// Hold, after so many characters of its input.
	ToolCall struct {
		ID, Name            string
		Input               map[string]any
		Pace                Pace
		CutAfter, HoldAfter *int
		Hold                *Hold
		// AfterJobs is for the caller of CallEnded.
		AfterJobs int
		JobHold   *JobHold
		// Origin is the caller's own note of where the call comes from.
		Origin any
	}
	// Pause lets time pass.
	Pause time.Duration
	// Usage is the token count that the reply reports.
	Usage struct{ Input, Output int }
	// Finish is why the reply ended, as OpenAI spells it, or "none".
	Finish string
	// Failure is an HTTP error or, without a Status, an error inside the stream.
	Failure struct {
		Status  int
		Message string
		Headers map[string]string
		Body    *string
	}
	// Disconnect resets the connection.
	Disconnect struct{}
	// Raw is the data of one server-sent event, sent as it is.
	Raw string
)

// noFinish ends the stream without saying why.
const noFinish Finish = "none"

func (Text) part()       {}
func (Reasoning) part()  {}
func (ToolCall) part()   {}
func (Pause) part()      {}
func (*Hold) part()      {}
func (JobHold) part()    {}
func (AfterJobs) part()  {}
func (Usage) part()      {}
func (Finish) part()     {}
func (Failure) part()    {}
func (Disconnect) part() {}
func (Raw) part()        {}

// When chooses requests. Its zero value fits every request but a compaction.
type When struct {
	// Text and Regex look at what is new in the request.
	Text       string
	Regex      *regexp.Regexp
	Subagent   *bool
	Compaction bool
}

// Fits reports whether the request is one of those chosen.
func (w When) Fits(r *Request) bool {
	if w.Compaction != (r.Kind == Compaction) || w.Subagent != nil && *w.Subagent != r.Subagent {
		return false
	}
	news := r.News()
	return strings.Contains(news, w.Text) && (w.Regex == nil || w.Regex.MatchString(news))
}

// Rule is a reply and the requests that it is for.
type Rule struct {
	When  When
	Parts []Part

	// left counts the requests that a queued rule still waits for, and sent
	// those that got the reply up to its first hold.
	left, sent int
}

// ToolCalls lists those in the reply.
func (r *Rule) ToolCalls() (calls []ToolCall) {
	for _, part := range r.Parts {
		if call, is := part.(ToolCall); is {
			calls = append(calls, call)
		}
	}
	return calls
}

// Calls counts them.
func (r *Rule) Calls() int { return len(r.ToolCalls()) }

// maxRounds is how many served replies in a row may call a tool in one session.
// Each result brings a new request, so such a rule would never end by itself.
// The next request is left waiting, which fails the scenario.
const maxRounds = 100

// Looping reports whether a request waits because served replies kept calling tools in its session.
func (m *Model) Looping(r *Request) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.rounds[r.Session] == maxRounds
}

// Queue has the rule answer the next requests that fit, so many times.
func (m *Model) Queue(rule *Rule, times int) {
	m.change(func() {
		rule.left, m.newest = times, rule
		m.queue = append(m.queue, rule)
		m.assign()
	})
}

// Serve has the rule answer every fitting request that no queued rule takes.
func (m *Model) Serve(rule *Rule) {
	m.change(func() {
		m.served, m.newest = append(m.served, rule), rule
		m.assign()
	})
}

// Progress tells how many requests a queued rule still waits for, and how many
// have got its reply, up to its first hold.
func (m *Model) Progress(rule *Rule) (left, sent int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return rule.left, rule.sent
}

// assign gives a rule to each waiting request that one fits, oldest first.
func (m *Model) assign() {
	m.waiting = slices.DeleteFunc(m.waiting, func(r *Request) bool {
		r.rule = m.take(r)
		if r.rule != nil {
			m.streaming++
		}
		return r.rule != nil
	})
}

func (m *Model) take(r *Request) *Rule {
	if r.Kind == Title {
		return &Rule{Parts: []Part{Text{Text: m.options.Title}}}
	}
	for i, rule := range m.queue {
		if rule.When.Fits(r) {
			if rule.left--; rule.left == 0 {
				m.queue = slices.Delete(m.queue, i, i+1)
			}
			if r.Kind == Turn {
				delete(m.rounds, r.Session)
			}
			return rule
		}
	}
	for _, rule := range slices.Backward(m.served) {
		if !rule.When.Fits(r) {
			continue
		}
		switch {
		case r.Kind != Turn:
		case rule.Calls() == 0:
			delete(m.rounds, r.Session)
		case m.rounds[r.Session] == maxRounds:
			return nil
		default:
			m.rounds[r.Session]++
		}
		return rule
	}
	if r.Kind == Compaction {
		return &Rule{Parts: []Part{Text{Text: m.options.Summary}}}
	}
	return nil
}
