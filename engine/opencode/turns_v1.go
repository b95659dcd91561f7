package opencode

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

type ruleV1 struct {
	Permission string `json:"permission"`
	Pattern    string `json:"pattern"`
	Action     string `json:"action"`
}

func rulesV1(rules []Rule) []ruleV1 {
	native := make([]ruleV1, len(rules))
	for i, rule := range rules {
		name, _ := v1{}.NativeCall(rule.Action, nil)
		native[i] = ruleV1{name, rule.Resource, rule.Effect}
	}
	return native
}

func (a apiV1) Agents(ctx context.Context) ([]Agent, error) {
	var listed []struct {
		Name       string
		Permission []ruleV1
	}
	err := a.get(ctx, "/agent", &listed)
	agents := make([]Agent, len(listed))
	for i, agent := range listed {
		agents[i].Name = agent.Name
		for _, rule := range agent.Permission {
			action, _ := v1{}.ScenarioCall(rule.Permission, nil)
			agents[i].Rules = append(agents[i].Rules, Rule{action, rule.Pattern, rule.Action})
		}
	}
	return agents, err
}

func (a apiV1) MCPFailures(ctx context.Context) (map[string]string, error) {
	var all map[string]mcpStatus
	err := a.get(ctx, "/mcp", &all)
	return mcpFailures(all), err
}

func (a apiV1) CreateSession(ctx context.Context, title string, rules []Rule) (string, error) {
	var created wireSession
	err := a.call(ctx, http.MethodPost, "/session", object{"title": title, "permission": rulesV1(rules)}, &created)
	return created.ID, err
}

func (a apiV1) Permit(ctx context.Context, session string, rules []Rule) error {
	return a.call(ctx, http.MethodPatch, sessionV1(session), object{"permission": rulesV1(rules)}, nil)
}

func (a apiV1) Prompt(ctx context.Context, session string, p Submission) (string, error) {
	body := object{"parts": []object{{"type": "text", "text": p.Text}}}
	if p.Agent != "" {
		body["agent"] = p.Agent
	}
	if provider, model, given := strings.Cut(p.Model, "/"); given {
		body["model"] = object{"providerID": provider, "modelID": model}
	}
	if p.Instructions != "" {
		body["system"] = p.Instructions
	}
	return "", a.call(ctx, http.MethodPost, sessionV1(session)+"/prompt_async", body, nil)
}

func (a apiV1) Interrupt(ctx context.Context, session string) error {
	return a.call(ctx, http.MethodPost, sessionV1(session)+"/abort", nil, nil)
}

// Reply refuses a question by answering it, since a rejection cannot give a reason.
func (a apiV1) Reply(ctx context.Context, ask Ask, reply Reply) error {
	permission := "/permission/" + url.PathEscape(ask.ID) + "/reply"
	switch {
	case ask.Action != "" && reply.Refusal != "":
		return a.settle(ctx, http.MethodPost, permission, object{"reply": "reject", "message": reply.Refusal})
	case ask.Action != "":
		return a.settle(ctx, http.MethodPost, permission, object{"reply": "once"})
	case reply.Refusal != "":
		reply.Answers = slices.Repeat([][]string{{reply.Refusal}}, len(ask.Questions))
	}
	return a.settle(ctx, http.MethodPost, "/question/"+url.PathEscape(ask.ID)+"/reply", object{"answers": reply.Answers})
}

// LastAnswer joins the messages of an answer whose stream ended too soon, which OpenCode had the model continue.
func (a apiV1) LastAnswer(ctx context.Context, session string) (answer Answer, err error) {
	var newest []messageV1
	err = a.get(ctx, sessionV1(session)+"/message?limit=12", &newest)
	for _, m := range slices.Backward(newest) {
		if m.Info.Role != "assistant" || answer.Finish != "" && m.Info.Finish != "unknown" {
			break
		}
		answer = Answer{m.lastAttempt() + answer.Text, cmp.Or(answer.Finish, m.Info.Finish, "unknown")}
	}
	return answer, err
}

// lastAttempt is a message's text without that of the requests that failed and were repeated.
func (m messageV1) lastAttempt() (text string) {
	for _, part := range m.Parts {
		switch part.Type {
		case "step-start":
			text = ""
		case "text":
			text += part.Text
		}
	}
	return text
}

func (apiV1) eventsPath() string { return "/event" }

type eventV1 struct {
	SessionID, MessageID, PartID, Delta string
	ID, Permission                      string
	Patterns                            []string
	Status                              struct{ Type string }
	Error                               errorV1
	Info                                struct{ ID, ParentID, Role, ProviderID, ModelID string }
	Part                                struct {
		ID, MessageID, Type, Tool, CallID, Reason string
		Tokens                                    wireTokens
		State                                     stateV1
	}
	Questions []struct {
		Question string
		Options  []struct{ Label string }
		Multiple bool
	}
}

// busyV1 is what must be remembered of a session at work, since this line sends states and not changes.
type busyV1 struct {
	// message is the newest from the model.
	message string
	// texts are the parts that hold an answer, and calls the status of each call, by part.
	texts map[string]bool
	calls map[string]string
}

func (apiV1) decoder() func(string, json.RawMessage) []Update {
	sessions := map[string]*busyV1{}
	return func(kind string, data json.RawMessage) []Update {
		var e eventV1
		decodeLoosely(data, &e)
		u, busy := Update{Session: e.SessionID}, sessions[e.SessionID]
		switch {
		case kind == "session.created":
			u = Update{Kind: Spawned, Session: e.Info.ParentID, ID: e.Info.ID}
		case kind == "session.error":
			u.Kind, u.Text = Broke, firstLine(e.Error.String())
		case kind == "permission.asked":
			action, _ := v1{}.ScenarioCall(e.Permission, nil)
			u.Kind, u.Ask = Asked, Ask{ID: e.ID, Session: e.SessionID, Action: action, Resources: e.Patterns}
		case kind == "question.asked":
			u.Kind, u.Ask = Asked, e.questions()
		case kind == "session.status" && e.Status.Type == "busy":
			if u.Kind = Delivered; busy == nil {
				sessions[e.SessionID] = &busyV1{texts: map[string]bool{}, calls: map[string]string{}}
			}
		case busy == nil:
			return nil
		case kind == "session.idle":
			u.Kind = Rested
			delete(sessions, e.SessionID)
		case kind == "message.updated" && e.Info.Role == "assistant" && e.Info.ID != busy.message:
			u.Kind, u.ID, u.Text, busy.message = Requested, e.Info.ID, e.Info.ProviderID+"/"+e.Info.ModelID, e.Info.ID
		case kind == "message.part.delta" && busy.texts[e.PartID]:
			u.Kind, u.ID, u.Text = Said, e.MessageID, e.Delta
		case kind == "message.part.updated":
			return busy.partUpdates(e)
		default:
			return nil
		}
		return []Update{u}
	}
}

func (b *busyV1) partUpdates(e eventV1) (updates []Update) {
	part, state := e.Part, e.Part.State
	switch {
	case part.Type == "text":
		b.texts[part.ID] = true
	case part.Type == "step-finish":
		return []Update{{Kind: Responded, Session: e.SessionID, ID: part.MessageID, Text: part.Reason, Tokens: part.Tokens.total()}}
	case part.Type == "tool" && state.Status != "pending":
		before, status := b.calls[part.ID], toolStatus(state.Status)
		if b.calls[part.ID] = status; before == "" {
			tool, input := v1{}.ScenarioCall(part.Tool, state.Input)
			updates = append(updates, Update{Kind: Called, Session: e.SessionID, ID: part.CallID, Tool: tool, Input: input})
		}
		if status != "running" && status != before {
			updates = append(updates, Update{Kind: Returned, Session: e.SessionID, ID: part.CallID, Text: cmp.Or(state.Error, state.Output), Failed: status == "failed"})
		}
	}
	return updates
}

func (e eventV1) questions() Ask {
	ask := Ask{ID: e.ID, Session: e.SessionID}
	for _, asked := range e.Questions {
		question := Question{Text: asked.Question, Multiple: asked.Multiple}
		for _, option := range asked.Options {
			question.Options = append(question.Options, option.Label)
		}
		ask.Questions = append(ask.Questions, question)
	}
	return ask
}
