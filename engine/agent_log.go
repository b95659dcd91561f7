package engine

import (
	"strings"

	"drive/engine/events"
	"drive/engine/opencode"
)

// agentLog puts one agent's news in the event log.
type agentLog struct {
	*Run
	number int
	// said is text that waits for the end of its line.
	said events.Agent
}

func (l *agentLog) add(news events.Agent) {
	l.flush(len(l.said.Text))
	news.Number = l.number
	l.Log.Add(events.Event{Agent: &news})
}

func (l *agentLog) flush(upTo int) {
	if upTo > 0 {
		l.Log.Add(events.Event{Agent: &events.Agent{Number: l.number, Kind: events.Said, ID: l.said.ID, Text: l.said.Text[:upTo]}})
		l.said.Text = l.said.Text[upTo:]
	}
}

func (l *agentLog) observe(u opencode.Update) {
	if l.workflow == nil {
		return
	}
	switch u.Kind {
	case opencode.Requested:
		l.add(events.Agent{Kind: events.Requested, ID: u.ID, Name: u.Text})
	case opencode.Said:
		l.said.ID, l.said.Text = u.ID, l.said.Text+u.Text
		if len(l.Plan.Secrets) == 0 {
			l.flush(len(l.said.Text))
		} else { // A secret is hidden only where it is whole.
			l.flush(strings.LastIndexByte(l.said.Text, '\n') + 1)
		}
	case opencode.Responded:
		l.add(events.Agent{Kind: events.Responded, ID: u.ID, Text: u.Text, Failed: u.Failed, InputTokens: u.Tokens.Input, OutputTokens: u.Tokens.Output})
	case opencode.Called:
		l.add(events.Agent{Kind: events.Called, ID: u.ID, Name: u.Tool, Text: AsText(u.Input)})
	case opencode.Returned:
		l.add(events.Agent{Kind: events.Returned, ID: u.ID, Text: u.Text, Failed: u.Failed})
	case opencode.Asked:
		about := u.Ask.Resources
		for _, question := range u.Ask.Questions {
			about = append(about, question.Text)
		}
		l.add(events.Agent{Kind: events.Refused, Name: u.Ask.Action, Text: strings.Join(about, "\n")})
	}
}
