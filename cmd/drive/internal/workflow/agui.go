package workflow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"drive/engine/events"
)

// AGUI writes a run as events of the AG-UI protocol, one line of JSON each. An agent is a step.
type AGUI struct {
	out    *json.Encoder
	err    error
	run    Record
	agents map[int]*aguiAgent
}

type aguiAgent struct {
	step string
	// message is the model's newest, and writing is set while its text is open.
	message string
	writing bool
	// calls has an id for each open call that is unique in the run, as the model's need not be.
	calls map[string]string
}

type fields = map[string]any

// NewAGUI starts the stream. The run is the thread, and this attempt the AG-UI run.
func NewAGUI(out io.Writer, run Record) *AGUI {
	a := &AGUI{out: json.NewEncoder(out), run: run, agents: map[int]*aguiAgent{}}
	a.out.SetEscapeHTML(false)
	a.send("RUN_STARTED", run.Started, a.ids())
	return a
}

func (a *AGUI) ids() fields {
	return fields{"threadId": a.run.ID, "runId": fmt.Sprintf("%s-%d", a.run.ID, a.run.Started.UnixMilli())}
}

func (a *AGUI) send(kind string, at time.Time, event fields) {
	event["type"], event["timestamp"] = kind, at.UnixMilli()
	a.err = cmp.Or(a.err, a.out.Encode(event))
}

// Show writes the events that the news makes.
func (a *AGUI) Show(news News) error {
	// Since the events of agents are mixed, each says whose it is.
	send := func(kind string, event fields) {
		event["rawEvent"] = fields{"agent": news.Number}
		a.send(kind, news.Time, event)
	}
	if news.Kind == events.Started {
		a.agents[news.Number] = &aguiAgent{step: fmt.Sprintf("%d: %s", news.Number, news.Name), calls: map[string]string{}}
		send("STEP_STARTED", fields{"stepName": a.agents[news.Number].step})
	}
	agent := a.agents[news.Number]
	if agent == nil {
		return a.err
	}
	if agent.writing && (news.Kind == events.Requested || news.Kind == events.Responded || news.isEnd()) {
		agent.writing = false
		send("TEXT_MESSAGE_END", fields{"messageId": agent.message})
	}
	switch news.Kind {
	case events.Requested:
		agent.message = news.ID
	case events.Said:
		if !agent.writing {
			agent.message, agent.writing = news.ID, true
			send("TEXT_MESSAGE_START", fields{"messageId": agent.message, "role": "assistant"})
		}
		send("TEXT_MESSAGE_CONTENT", fields{"messageId": agent.message, "delta": news.Text})
	case events.Called:
		id := agent.message + "/" + news.ID
		agent.calls[news.ID] = id
		send("TOOL_CALL_START", fields{"toolCallId": id, "toolCallName": news.Name, "parentMessageId": agent.message})
		send("TOOL_CALL_ARGS", fields{"toolCallId": id, "delta": news.Text})
		send("TOOL_CALL_END", fields{"toolCallId": id})
	case events.Returned:
		if id, open := agent.calls[news.ID]; open {
			delete(agent.calls, news.ID)
			send("TOOL_CALL_RESULT", fields{"messageId": id + "/result", "toolCallId": id, "content": news.Text, "role": "tool"})
		}
	case events.Ended, events.Stopped, events.Restored:
		if news.Failed {
			send("CUSTOM", fields{"name": "agent_failed", "value": fields{"stepName": agent.step, "message": news.Text}})
		}
		send("STEP_FINISHED", fields{"stepName": agent.step})
		delete(a.agents, news.Number)
	}
	return a.err
}

// End writes the run's output, or its error.
func (a *AGUI) End(run Record) error {
	if run.State == Done {
		event := a.ids()
		event["result"] = run.Output
		a.send("RUN_FINISHED", time.Now(), event)
	} else {
		a.send("RUN_ERROR", time.Now(), fields{"code": run.State, "message": cmp.Or(run.Error, "The run was stopped.")})
	}
	return a.err
}
