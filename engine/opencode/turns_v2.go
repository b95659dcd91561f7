package opencode

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"time"

	"drive/engine/wake"
)

const (
	// startingInterval is between looks at a server, or at MCP servers, that are starting.
	startingInterval = 50 * time.Millisecond
	// mcpDebounce outlasts the 100 ms that OpenCode 2 lets pass between an MCP server's
	// connection and offering its tools, which it does not announce.
	mcpDebounce = 250 * time.Millisecond
)

func (a apiV2) Agents(ctx context.Context) ([]Agent, error) {
	var listed envelope[[]struct {
		ID          string
		Permissions []Rule
	}]
	// Plugins add the agents. In 2.1 only the list of integrations waits for them.
	err := a.getOnceReady(ctx, a.located("/api/integration"), nil)
	if err == nil {
		err = a.getOnceReady(ctx, a.located("/api/agent"), &listed)
	}
	agents := make([]Agent, len(listed.Data))
	for i, agent := range listed.Data {
		agents[i] = Agent{agent.ID, agent.Permissions}
	}
	return agents, err
}

func (a apiV2) MCPFailures(ctx context.Context) (map[string]string, error) {
	for {
		var listed envelope[[]struct {
			Name   string
			Status mcpStatus
		}]
		if err := a.get(ctx, a.located("/api/mcp"), &listed); err != nil || len(listed.Data) == 0 {
			return nil, err
		}
		all, pending := map[string]mcpStatus{}, false
		for _, server := range listed.Data {
			all[server.Name], pending = server.Status, pending || server.Status.Status == "pending"
		}
		if !pending {
			return mcpFailures(all), wake.Sleep(ctx, mcpDebounce)
		}
		if err := wake.Sleep(ctx, startingInterval); err != nil {
			return nil, err
		}
	}
}

func (a apiV2) CreateSession(ctx context.Context, title string, rules []Rule) (string, error) {
	var created envelope[wireSession]
	body := object{"title": title, "location": object{"directory": a.dir}, "permissions": append([]Rule{}, rules...)}
	err := a.call(ctx, http.MethodPost, "/api/session", body, &created)
	return created.Data.ID, err
}

func (a apiV2) Permit(ctx context.Context, session string, rules []Rule) error {
	return a.call(ctx, http.MethodPatch, sessionV2(session), object{"permissions": rules}, nil)
}

func (a apiV2) Prompt(ctx context.Context, session string, p Submission) (id string, err error) {
	if p.Agent != "" {
		err = a.call(ctx, http.MethodPost, sessionV2(session)+"/agent", object{"agent": p.Agent}, nil)
	}
	if provider, model, given := strings.Cut(p.Model, "/"); given && err == nil {
		err = a.call(ctx, http.MethodPost, sessionV2(session)+"/model", object{"model": object{"providerID": provider, "id": model}}, nil)
	}
	if p.Instructions != "" && err == nil {
		err = a.call(ctx, http.MethodPut, "/api/experimental/session/"+url.PathEscape(session)+"/instructions/entries/drive", object{"value": p.Instructions}, nil)
	}
	var accepted envelope[struct{ ID string }]
	if err == nil {
		err = a.call(ctx, http.MethodPost, sessionV2(session)+"/prompt", object{"text": p.Text}, &accepted)
	}
	return accepted.Data.ID, err
}

func (a apiV2) Interrupt(ctx context.Context, session string) error {
	return a.call(ctx, http.MethodPost, sessionV2(session)+"/interrupt", nil, nil)
}

func (a apiV2) Reply(ctx context.Context, ask Ask, reply Reply) error {
	permission, form := sessionV2(ask.Session)+"/permission/"+url.PathEscape(ask.ID), sessionV2(ask.Session)+"/form/"+url.PathEscape(ask.ID)
	switch {
	case ask.Action != "" && reply.Refusal != "":
		return a.settle(ctx, http.MethodPost, permission+"/reply", object{"decision": "reject", "message": reply.Refusal})
	case ask.Action != "":
		return a.settle(ctx, http.MethodPost, permission+"/reply", object{"decision": "once"})
	case reply.Refusal != "":
		return a.settle(ctx, http.MethodDelete, form+"?message="+url.QueryEscape(reply.Refusal), nil)
	}
	answers := object{}
	for i, question := range ask.Questions[:min(len(ask.Questions), len(reply.Answers))] {
		if answers[question.key] = reply.Answers[i]; !question.Multiple {
			answers[question.key] = strings.Join(reply.Answers[i], ", ")
		}
	}
	return a.settle(ctx, http.MethodPost, form+"/reply", object{"answer": answers})
}

// LastAnswer joins the pieces of an answer that broke off, which OpenCode had the model continue.
func (a apiV2) LastAnswer(ctx context.Context, session string) (answer Answer, err error) {
	var newest envelope[[]messageV2]
	err = a.get(ctx, sessionV2(session)+"/message?order=desc&limit=40", &newest)
	for _, m := range newest.Data {
		if m.Type == "user" {
			break
		} else if m.Type != "assistant" {
			continue
		}
		if answer.Finish != "" && m.Finish != "length" && m.Error.Message == "" {
			break
		}
		answer = Answer{m.answer().Text + answer.Text, cmp.Or(answer.Finish, m.Finish, "unknown")}
	}
	return answer, err
}

func (apiV2) eventsPath() string { return "/api/event" }

type eventV2 struct {
	SessionID, ParentID, InboxID, AssistantMessageID string
	ID, Name, Delta, Finish, Action                  string
	Resources                                        []string
	Input                                            object
	Model                                            struct{ ID, ProviderID string }
	Item                                             struct{ Type string }
	Tokens                                           wireTokens
	Error                                            struct{ Message string }
	Content                                          []contentV2
	Form                                             struct {
		ID, SessionID string
		Fields        []struct {
			Key, Type, Title, Description string
			Options                       []struct{ Value string }
		}
	}
}

func (apiV2) decoder() func(string, json.RawMessage) []Update {
	// tools has the names of the calls whose input is not whole yet.
	tools := map[[2]string]string{}
	return func(kind string, data json.RawMessage) []Update {
		var e eventV2
		decodeLoosely(data, &e)
		u, call := Update{Session: e.SessionID, ID: e.AssistantMessageID}, [2]string{e.AssistantMessageID, e.ID}
		switch kind {
		case "session.created":
			u = Update{Kind: Spawned, Session: e.ParentID, ID: e.SessionID}
		case "session.inbox.delivered":
			u.Kind, u.ID = Delivered, e.InboxID
		case "session.inbox.enqueued":
			if u.Kind, u.ID = Noticed, e.InboxID; e.Item.Type != "synthetic" {
				return nil
			}
		case "session.step.started":
			u.Kind, u.Text = Requested, e.Model.ProviderID+"/"+e.Model.ID
		case "session.text.delta":
			u.Kind, u.Text = Said, e.Delta
		case "session.step.ended", "session.step.failed":
			u.Kind, u.Text, u.Failed, u.Tokens = Responded, cmp.Or(e.Error.Message, e.Finish), kind == "session.step.failed", e.Tokens.total()
		case "session.tool.input.started":
			tools[call] = e.Name
			return nil
		case "session.tool.called":
			u.Kind, u.ID, u.Tool, u.Input = Called, e.ID, tools[call], e.Input
			delete(tools, call)
		case "session.tool.success", "session.tool.failed":
			u.Kind, u.ID, u.Text, u.Failed = Returned, e.ID, cmp.Or(e.Error.Message, joinContent(e.Content)), kind == "session.tool.failed"
		case "permission.asked":
			u.Kind, u.Ask = Asked, Ask{ID: e.ID, Session: e.SessionID, Action: e.Action, Resources: e.Resources}
		case "form.created":
			u = Update{Kind: Asked, Session: e.Form.SessionID, Ask: e.questions()}
		case "session.execution.succeeded":
			u.Kind = Rested
		case "session.execution.failed", "session.execution.interrupted":
			return []Update{{Kind: Broke, Session: e.SessionID, Text: cmp.Or(e.Error.Message, "The session was interrupted")}, {Kind: Rested, Session: e.SessionID}}
		default:
			return nil
		}
		return []Update{u}
	}
}

func (e eventV2) questions() Ask {
	ask := Ask{ID: e.Form.ID, Session: e.Form.SessionID}
	for _, field := range e.Form.Fields {
		question := Question{Text: cmp.Or(field.Description, field.Title, field.Key), Multiple: field.Type == "multiselect", key: field.Key}
		for _, option := range field.Options {
			question.Options = append(question.Options, option.Value)
		}
		ask.Questions = append(ask.Questions, question)
	}
	return ask
}
