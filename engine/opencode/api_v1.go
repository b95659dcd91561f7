package opencode

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
)

type apiV1 struct{ *Client }

func (a apiV1) Sessions(ctx context.Context) ([]Session, error) {
	var listed []wireSession
	err := a.get(ctx, "/session?limit=1000000", &listed)
	return oldestFirst(listed), err
}

type messageV1 struct {
	Info struct {
		Role, Finish string
		// Summary is true on a compaction's answer, and a map on a user's message.
		Summary any
		Error   errorV1
	}
	Parts []struct {
		Type, Text, Tool, CallID string
		Synthetic                bool
		State                    stateV1
	}
}

type errorV1 struct {
	Name string
	Data struct{ Message string }
}

func (e errorV1) String() string { return cmp.Or(e.Data.Message, e.Name) }

// stateV1 is that of a tool call.
type stateV1 struct {
	Status, Output, Error string
	Input                 object
}

func (a apiV1) Messages(ctx context.Context, session string) ([]Message, error) {
	var listed []messageV1
	err := a.get(ctx, sessionV1(session)+"/message", &listed)
	var messages []Message
	for _, m := range listed {
		messages = append(messages, m.messages()...)
	}
	return messages, err
}

// messages splits off the text that OpenCode added to a user's message.
func (m messageV1) messages() []Message {
	message := Message{Role: m.Info.Role, Error: m.Info.Error.String()}
	if m.Info.Summary == true {
		message.Role = "compaction"
	}
	var notices []Message
	for _, part := range m.Parts {
		switch {
		case part.Type == "text" && part.Synthetic:
			notices = append(notices, Message{Role: "notice", Text: part.Text})
		case part.Type == "text":
			message.Text += part.Text
		case part.Type == "reasoning":
			message.Reasoning += part.Text
		case part.Type == "tool":
			tool, input := v1{}.ScenarioCall(part.Tool, part.State.Input)
			message.ToolCalls = append(message.ToolCalls, ToolCall{
				ID: part.CallID, Tool: tool, Input: input, Status: toolStatus(part.State.Status), Output: cmp.Or(part.State.Error, part.State.Output),
			})
		}
	}
	if message.Role == "user" && message.Text == "" {
		return notices
	}
	return append([]Message{message}, notices...)
}

func (a apiV1) Activity(ctx context.Context) (Activity, error) {
	var busy map[string]json.RawMessage
	if err := a.get(ctx, "/session/status", &busy); err != nil || len(busy) == 0 {
		return Idle, err
	}
	var permissions, questions []json.RawMessage
	err := cmp.Or(a.get(ctx, "/permission", &permissions), a.get(ctx, "/question", &questions))
	return activity(len(busy), len(permissions)+len(questions)), err
}

// pluginErrorV1 is the event's message about a plugin that cannot be installed or imported, or is for another version.
var pluginErrorV1 = regexp.MustCompile(`(?s)^(?:Failed to (?:load|install) plugin|Plugin) (.+?)(?: skipped)?: (.*)`)

// WatchLoading follows the events of all projects, since asking for one project's would load its plugins first.
func (a apiV1) WatchLoading(ctx context.Context, log io.Writer) error {
	lasting, end := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, end)()
	stream, err := a.subscribe(lasting, "/global/event")
	if err != nil {
		end()
		return cmp.Or(context.Cause(ctx), err)
	}
	go func() {
		defer end()
		for { // The stream ends with the server.
			updates, err := stream.Next()
			if err != nil {
				return
			}
			for _, update := range updates {
				if found := pluginErrorV1.FindStringSubmatch(update.Text); update.Kind == Broke && update.Session == "" && found != nil {
					logPluginFailure(log, found[1], found[2])
				}
			}
		}
	}()
	return nil
}

func (a apiV1) LoadProblems(ctx context.Context, log fmt.Stringer) ([]string, error) {
	response, err := a.Do(ctx, http.MethodGet, "/config", nil)
	problems := LoggedProblems(log)
	if err == nil && response.Status != http.StatusOK {
		problems = append(problems, "its settings: "+string(response.Body))
	}
	return problems, err
}

func sessionV1(id string) string { return "/session/" + url.PathEscape(id) }
