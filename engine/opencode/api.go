package opencode

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// API is what drive asks a server, the same on every line.
type API interface {
	Turns
	storage
	// Sessions lists the sessions, subagents' too, oldest first.
	Sessions(ctx context.Context) ([]Session, error)
	// Messages is a session's record, oldest first.
	Messages(ctx context.Context, session string) ([]Message, error)
	Activity(ctx context.Context) (Activity, error)
	// EndedJobs lists those of the given sessions, or else of all, each session's in the order of their notices.
	EndedJobs(ctx context.Context, sessions ...string) ([]EndedJob, error)
	// TypedCommands lists those of all sessions, oldest first, on a line that has jobs.
	TypedCommands(ctx context.Context) ([]TypedCommand, error)
	// Works reports whether a session is in a turn, on a line that has jobs.
	Works(ctx context.Context, session string) (bool, error)
	// HintDue is when the screen gains a hint for the last of the calls that run now, or the zero time if it will not.
	HintDue(ctx context.Context) (time.Time, error)
	// EarlySession is the session that a TUI's request asks about, if the TUI may still be creating it, or "".
	EarlySession(request []byte) string
	// GoesLast reports whether a TUI's request must be answered after those that were sent with it.
	GoesLast(request []byte) bool
	// WatchLoading adds to the server's log the problems that it announces only as events.
	// It must come before any request about the project. ctx limits only its start.
	WatchLoading(ctx context.Context, log io.Writer) error
	// LoadProblems says which plugins and settings could not be loaded. log is the server's.
	LoadProblems(ctx context.Context, log fmt.Stringer) ([]string, error)
}

// Session is one conversation. A subagent's has a Parent.
type Session struct{ ID, Parent, Title string }

// IsSessionID reports whether text is spelled like the id of a session.
func IsSessionID(text string) bool { return strings.HasPrefix(text, "ses_") }

// Activity is what a server is doing.
type Activity int

// The things that a server can be doing.
const (
	Idle Activity = iota
	Working
	// Blocked waits for the user to answer a question or a request for permission.
	Blocked
)

func activity(working, questions int) Activity {
	switch {
	case working == 0:
		return Idle
	case questions > 0:
		return Blocked
	}
	return Working
}

// Message is one entry in a session's record, without anything that varies from run to run.
type Message struct {
	// Role is "user", "assistant", "notice" (from OpenCode itself), "shell" or "compaction".
	Role      string     `json:"role"`
	Reasoning string     `json:"reasoning,omitempty"`
	Text      string     `json:"text,omitempty"`
	ToolCalls []ToolCall `json:"toolCalls,omitempty"`
	Error     string     `json:"error,omitempty"`
}

// ToolCall is a call of any tool, in the scenario's names.
type ToolCall struct {
	ID    string         `json:"-"`
	Tool  string         `json:"tool"`
	Input map[string]any `json:"input,omitempty"`
	// Status is "running", "succeeded" or "failed".
	Status string `json:"status"`
	// Output is the result, or why it failed.
	Output string `json:"output,omitempty"`
}

func toolStatus(native string) string {
	switch native {
	case "completed":
		return "succeeded"
	case "error":
		return "failed"
	}
	return "running"
}

// Conversation is a session with its record.
type Conversation struct {
	Session
	Messages []Message
}

// Conversations reads every session's record.
func (c *Client) Conversations(ctx context.Context) ([]Conversation, error) {
	sessions, err := c.Sessions(ctx)
	if err != nil {
		return nil, err
	}
	all := make([]Conversation, len(sessions))
	for i, session := range sessions {
		messages, err := c.Messages(ctx, session.ID)
		if err != nil {
			return nil, err
		}
		all[i] = Conversation{session, messages}
	}
	return all, nil
}

// NewestSession is the id of the newest top-level session, or "".
func (c *Client) NewestSession(ctx context.Context) (string, error) {
	sessions, err := c.Sessions(ctx)
	for _, session := range slices.Backward(sessions) {
		if session.Parent == "" {
			return session.ID, nil
		}
	}
	return "", err
}

// wireSession is a session on either line.
type wireSession struct {
	ID, ParentID, Title string
	Time                struct{ Created float64 }
}

func oldestFirst(listed []wireSession) []Session {
	slices.SortStableFunc(listed, func(a, b wireSession) int { return cmp.Compare(a.Time.Created, b.Time.Created) })
	sessions := make([]Session, len(listed))
	for i, s := range listed {
		sessions[i] = Session{ID: s.ID, Parent: s.ParentID, Title: s.Title}
	}
	return sessions
}
