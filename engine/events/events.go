// Package events is the record of one run of a scenario. Reporters read
// nothing else.
package events

import (
	"slices"
	"sync"
	"time"
)

// Event is one thing that happened. Exactly one of its pointers is set.
type Event struct {
	// At is milliseconds since the run began.
	At      int64      `json:"atMs"`
	Begin   *Step      `json:"begin,omitempty"`
	End     *StepEnd   `json:"end,omitempty"`
	Request *Request   `json:"request,omitempty"`
	Reply   *Reply     `json:"reply,omitempty"`
	Call    *ToolCall  `json:"call,omitempty"`
	Settled *ToolEnd   `json:"settled,omitempty"`
	Golden  *Golden    `json:"golden,omitempty"`
	Output  *LogOutput `json:"log,omitempty"`
	Agent   *Agent     `json:"agent,omitempty"`
}

// Step is the start of a step.
type Step struct {
	// Number counts steps from 1 in the order that they began; Depth counts the steps around it.
	Number   int    `json:"number"`
	Depth    int    `json:"depth,omitempty"`
	Text     string `json:"text"`
	Position string `json:"position"`
}

// StepEnd is the end of the step with that Number.
type StepEnd struct {
	Number int  `json:"number"`
	Failed bool `json:"failed,omitempty"`
	// Screen is empty if it is as the step before left it.
	Screen Screen `json:"screen,omitempty"`
}

// Request is what the model was sent.
type Request struct {
	Number   int    `json:"number"`
	Kind     string `json:"kind"`
	Subagent bool   `json:"subagent,omitempty"`
	// System is empty if it is the same as in the request before.
	System string `json:"system,omitempty"`
	// News is the user messages and tool results since the last answer.
	News  string   `json:"news"`
	Tools []string `json:"tools,omitempty"`
}

// Reply is what the model said to the request with that number.
type Reply struct {
	Request   int        `json:"request"`
	Text      string     `json:"text,omitempty"`
	Reasoning string     `json:"reasoning,omitempty"`
	ToolCalls []ToolCall `json:"toolCalls,omitempty"`
	// End is the finish reason, or what broke the reply off.
	End string `json:"end"`
}

// ToolCall is a call of a tool; as an event of its own, of a controlled one.
type ToolCall struct {
	ID   string `json:"id"`
	Tool string `json:"tool"`
	// Input is JSON text, cut short if the reply was.
	Input string `json:"input"`
}

// ToolEnd is the end of a controlled call.
type ToolEnd struct {
	ID string `json:"id"`
	// Status is "succeeded", "failed" or "cancelled".
	Status string `json:"status"`
	Output string `json:"output,omitempty"`
}

// Agent is news of an agent step. A test's log has only its start and end, since the scripted model tells the rest.
type Agent struct {
	// Number counts agents from 1 in the order that they began.
	Number int       `json:"number"`
	Kind   AgentKind `json:"kind"`
	// ID names a session, a message of the model or a call.
	ID     string `json:"id,omitempty"`
	Name   string `json:"name,omitempty"`
	Text   string `json:"text,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	// InputTokens and OutputTokens are those of one message.
	InputTokens  int `json:"inputTokens,omitempty"`
	OutputTokens int `json:"outputTokens,omitempty"`
}

// AgentKind is what an Agent event tells.
type AgentKind string

// The kinds of Agent event, with the fields that each has.
const (
	// Started has the label as Name and the prompt as Text.
	Started AgentKind = "started"
	// Requested begins the message ID of the model Name.
	Requested AgentKind = "requested"
	// Said has a piece of that message.
	Said AgentKind = "said"
	// Responded ends it, with the reason as Text.
	Responded AgentKind = "responded"
	// Called begins the call ID of the tool Name, with its input as Text.
	Called AgentKind = "called"
	// Returned ends it, with its result or error.
	Returned AgentKind = "returned"
	// Refused is a request for the permission Name or, without one, a question.
	Refused AgentKind = "refused"
	// Ended has the session as ID, and the value or error as Text.
	Ended AgentKind = "ended"
	// Stopped is Ended for an agent that was interrupted through no fault of its own.
	Stopped AgentKind = "stopped"
	// Restored is Ended for an agent that did not run, since it has a checkpoint.
	Restored AgentKind = "restored"
)

// GoldenStatus is what became of a golden.
type GoldenStatus string

// The things that can become of a golden.
const (
	Matched    GoldenStatus = "matched"
	Mismatched GoldenStatus = "mismatched"
	Missing    GoldenStatus = "missing"
	Created    GoldenStatus = "created"
	Updated    GoldenStatus = "updated"
	Unused     GoldenStatus = "unused"
	Removed    GoldenStatus = "removed"
	// Saved is a picture or report that was kept without a comparison.
	Saved GoldenStatus = "saved"
)

// Golden is a screenshot or report, and how it compared.
type Golden struct {
	Name   string       `json:"name"`
	Path   string       `json:"path,omitempty"`
	Status GoldenStatus `json:"status"`
	// A report has no Actual or Expected.
	Actual   Screen `json:"actual,omitempty"`
	Expected Screen `json:"expected,omitempty"`
	Diff     string `json:"diff,omitempty"`
}

// LogOutput is the end of what a process logged.
type LogOutput struct {
	Source string `json:"source"`
	Text   string `json:"text"`
}

// Log is an append-only list of events, safe for concurrent use.
type Log struct {
	start   time.Time
	observe func(*Event)
	forgets bool

	mu     sync.Mutex
	events []Event
}

// NewLog starts the clock. observe gets each event in order, may edit it before it is kept, and must not block.
func NewLog(observe func(*Event)) *Log { return &Log{start: time.Now(), observe: observe} }

// NewStream is NewLog for a run of any length: it keeps no event.
func NewStream(observe func(*Event)) *Log {
	return &Log{start: time.Now(), observe: observe, forgets: true}
}

// Add stamps an event and appends it.
func (l *Log) Add(event Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	event.At = time.Since(l.start).Milliseconds()
	l.observe(&event)
	if !l.forgets {
		l.events = append(l.events, event)
	}
}

// Events lists the events so far.
func (l *Log) Events() []Event {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clip(l.events)
}

// Screen is a screen in the format of a golden, which compare.DecodeScreen reads.
type Screen string
