package opencode

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

type apiV2 struct{ *Client }

// envelope is how OpenCode 2 wraps an answer.
type envelope[T any] struct {
	Data   T
	Cursor struct{ Next string }
}

// located adds the project to a path.
func (a apiV2) located(path string) string {
	return path + "?" + url.Values{"location[directory]": {a.dir}}.Encode()
}

// allPages reads a paged list, oldest first. A filter is name=value.
func allPages[T any](ctx context.Context, c *Client, path string, filters ...string) ([]T, error) {
	const pageSize = 100
	var all []T
	for query := "order=asc"; ; {
		var page envelope[[]T]
		if err := c.get(ctx, fmt.Sprintf("%s?limit=%d&%s", path, pageSize, strings.Join(append(filters, query), "&")), &page); err != nil {
			return nil, err
		}
		all = append(all, page.Data...)
		if len(page.Data) < pageSize || page.Cursor.Next == "" {
			return all, nil
		}
		query = "cursor=" + url.QueryEscape(page.Cursor.Next)
	}
}

func (a apiV2) Sessions(ctx context.Context) ([]Session, error) {
	listed, err := allPages[wireSession](ctx, a.Client, "/api/session")
	return oldestFirst(listed), err
}

type messageV2 struct {
	Type, Text, Summary, Command, Finish string
	Error                                struct{ Message string }
	Output                               struct{ Output string }
	Content                              []struct {
		Type, Text, ID, Name string
		State                struct {
			Status string
			// Input is text while it is still being streamed.
			Input   any
			Error   struct{ Message string }
			Content []contentV2
		}
	}
}

// contentV2 is a piece of a tool's result.
type contentV2 struct{ Type, Text, Mime string }

func joinContent(pieces []contentV2) string {
	texts := make([]string, len(pieces))
	for i, piece := range pieces {
		if texts[i] = piece.Text; piece.Type != "text" {
			texts[i] = "[" + piece.Mime + "]"
		}
	}
	return strings.Join(texts, "\n")
}

func (a apiV2) Messages(ctx context.Context, session string) ([]Message, error) {
	listed, err := allPages[messageV2](ctx, a.Client, sessionV2(session)+"/message")
	var messages []Message
	for _, m := range listed {
		switch m.Type {
		case "user":
			messages = append(messages, Message{Role: "user", Text: m.Text})
		case "synthetic":
			messages = append(messages, Message{Role: "notice", Text: m.Text})
		case "shell":
			messages = append(messages, Message{Role: "shell", Text: "$ " + m.Command + "\n" + m.Output.Output})
		case "compaction":
			messages = append(messages, Message{Role: "compaction", Text: m.Summary, Error: m.Error.Message})
		case "assistant":
			messages = append(messages, m.answer())
		}
	}
	return messages, err
}

func (m messageV2) answer() Message {
	answer := Message{Role: "assistant", Error: m.Error.Message}
	for _, part := range m.Content {
		switch part.Type {
		case "text":
			answer.Text += part.Text
		case "reasoning":
			answer.Reasoning += part.Text
		case "tool":
			input, _ := part.State.Input.(object)
			answer.ToolCalls = append(answer.ToolCalls, ToolCall{
				ID: part.ID, Tool: part.Name, Input: input, Status: toolStatus(part.State.Status),
				Output: cmp.Or(part.State.Error.Message, joinContent(part.State.Content)),
			})
		}
	}
	return answer
}

func (a apiV2) Activity(ctx context.Context) (Activity, error) {
	var active activeV2
	var permissions, forms envelope[[]json.RawMessage]
	err := a.get(ctx, activePath, &active)
	if err == nil && len(active.Data) > 0 {
		err = cmp.Or(a.get(ctx, a.located("/api/permission/request"), &permissions), a.get(ctx, a.located("/api/form"), &forms))
	}
	sessions := activity(len(active.Data), len(permissions.Data)+len(forms.Data))
	if err != nil || sessions == Working {
		return sessions, err
	}
	if running, err := a.runsUsersCommand(ctx); err != nil || running {
		return Working, err
	}
	return sessions, nil
}

// runsUsersCommand reports whether a command that was typed after "!" is running. That makes
// no session active, and only its message tells it from a job that the model left in the background.
func (a apiV2) runsUsersCommand(ctx context.Context) (bool, error) {
	var running envelope[[]struct{ ID string }]
	if err := a.get(ctx, a.located("/api/shell"), &running); err != nil || len(running.Data) == 0 {
		return false, err
	}
	sessions, err := a.Sessions(ctx)
	for _, session := range sessions {
		var typed envelope[[]struct{ ShellID string }]
		if err := a.get(ctx, sessionV2(session.ID)+"/message?type=shell&order=desc&limit=100", &typed); err != nil {
			return false, err
		}
		for _, command := range typed.Data {
			if slices.Contains(running.Data, struct{ ID string }{command.ShellID}) {
				return true, nil
			}
		}
	}
	return false, err
}

type pluginV2 struct {
	ID     string
	Source struct{ Type, Path, Target string }
	State  struct{ Status, Error string }
}

func (a apiV2) plugins(ctx context.Context) ([]pluginV2, error) {
	var listed envelope[[]pluginV2]
	err := a.get(ctx, a.located("/api/plugin"), &listed)
	return listed.Data, err
}

func (apiV2) WatchLoading(context.Context, io.Writer) error { return nil }

func (a apiV2) LoadProblems(ctx context.Context, log fmt.Stringer) ([]string, error) {
	plugins, err := a.plugins(ctx)
	problems := LoggedProblems(log)
	for _, plugin := range plugins {
		// The log has the better reason, but it may lag behind.
		if plugin.State.Status == "failed" && len(problems) == 0 {
			problems = append(problems, fmt.Sprintf("the plugin %s: %s", cmp.Or(plugin.Source.Path, plugin.Source.Target, plugin.ID), firstLine(plugin.State.Error)))
		}
	}
	return problems, err
}

func sessionV2(id string) string { return "/api/session/" + url.PathEscape(id) }

// getOnceReady asks again while the server, or the project's plugins, are starting.
func (a apiV2) getOnceReady(ctx context.Context, path string, result any) error {
	return a.getWhile(ctx, http.StatusServiceUnavailable, startingInterval, path, result)
}

// activeV2 has the ids of the sessions that a server runs.
type activeV2 = envelope[map[string]json.RawMessage]

const activePath = "/api/session/active"
