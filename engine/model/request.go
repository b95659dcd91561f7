package model

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Kind is why a request was made.
type Kind string

// The kinds of request.
const (
	Turn       Kind = "turn"
	Title      Kind = "title"
	Compaction Kind = "compaction"
)

// Request is what the model was sent.
type Request struct {
	// Number counts from 1, in order of arrival. Title requests have none.
	Number   int
	Came     time.Time
	Kind     Kind
	Session  string
	Subagent bool
	System   string
	Messages []Message
	// Tools are the names of the tools offered.
	Tools []string

	rule *Rule
	// results are those of the reply's calls, in the order in which they came.
	results []Result
	// replied is when the reply ended, and whole is set if the client had not given it up.
	replied time.Time
	whole   bool
}

// Message is one entry of a conversation. Role is "user", "assistant" or "tool".
type Message struct {
	Role string `json:"role"`
	Text string `json:"text"`
}

// News is the text of the NewMessages.
func (r *Request) News() string { return join(r.NewMessages()) }

// NewMessages are the user messages and tool results since the last answer.
func (r *Request) NewMessages() []Message {
	start := len(r.Messages)
	for start > 0 && r.Messages[start-1].Role != "assistant" {
		start--
	}
	return r.Messages[start:]
}

// OpensSession reports whether the model has not yet answered in the session.
func (r *Request) OpensSession() bool {
	return r.Kind != Title && !slices.ContainsFunc(r.Messages, func(m Message) bool { return m.Role == "assistant" })
}

// GetsToolCall is for a request that has its reply.
func (r *Request) GetsToolCall() bool { return r.rule.Calls() > 0 }

// Prompted reports whether it comes of a message to its session, and not of a tool's result.
func (r *Request) Prompted() bool {
	return r.Kind == Turn && len(r.Messages) > 0 && r.Messages[len(r.Messages)-1].Role == "user"
}

// StartsTurn is Prompted for a top-level session.
func (r *Request) StartsTurn() bool { return r.Prompted() && !r.Subagent }

// Conversation is the text of every message, without the system prompt.
func (r *Request) Conversation() string { return join(r.Messages) }

func join(messages []Message) string {
	texts := make([]string, len(messages))
	for i, message := range messages {
		texts[i] = message.Text
	}
	return strings.Join(texts, "\n")
}

// Dialect is what differs between the model's clients.
type Dialect interface {
	// Identify fills in a request's Kind, Session and Subagent.
	Identify(r *Request, modelID string, header http.Header)
	// NativeCall translates a scenario's tool call into the client's names.
	NativeCall(tool string, input map[string]any) (string, map[string]any)
	// ScenarioCall is the reverse of NativeCall.
	ScenarioCall(tool string, input map[string]any) (string, map[string]any)
}

// Plain is the dialect of a client that needs no translation.
type Plain struct{}

// Identify takes every request for a turn.
func (Plain) Identify(r *Request, _ string, _ http.Header) { r.Kind = Turn }

// NativeCall changes nothing.
func (Plain) NativeCall(tool string, input map[string]any) (string, map[string]any) {
	return tool, input
}

// ScenarioCall changes nothing.
func (Plain) ScenarioCall(tool string, input map[string]any) (string, map[string]any) {
	return tool, input
}

type chatRequest struct {
	Model    string
	Stream   bool
	Messages []struct {
		Role      string
		Content   chatContent
		ToolCalls []wireCall `json:"tool_calls"`
	}
	Tools []wireCall
}

// chatContent is text, which a client may send whole or as a list of parts.
type chatContent string

func (c *chatContent) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var parts []struct{ Type, Text string }
	err := json.Unmarshal(data, &parts)
	texts := make([]string, len(parts))
	for i, part := range parts {
		if texts[i] = part.Text; part.Type != "text" {
			texts[i] = "[" + part.Type + "]"
		}
	}
	*c = chatContent(strings.Join(texts, "\n"))
	return err
}

func (c *chatRequest) request(dialect Dialect, header http.Header) *Request {
	r := &Request{Messages: make([]Message, 0, len(c.Messages))}
	dialect.Identify(r, c.Model, header)
	var system []string
	for _, message := range c.Messages {
		text := string(message.Content)
		if message.Role == "system" || message.Role == "developer" {
			system = append(system, text)
			continue
		}
		for _, call := range message.ToolCalls {
			text += "\n" + call.Function.Name + " " + call.Function.Arguments
		}
		r.Messages = append(r.Messages, Message{message.Role, text})
	}
	r.System = strings.Join(system, "\n")
	for _, tool := range c.Tools {
		name, _ := dialect.ScenarioCall(tool.Function.Name, nil)
		r.Tools = append(r.Tools, name)
	}
	return r
}
