package workflow

import (
	"fmt"
	"strings"
	"time"

	"drive/engine/events"
	"drive/engine/report"
)

// agentState is where an agent stands.
type agentState struct {
	number       int
	label, state string
	began, ended time.Time
	// offset is that of its first event in the log.
	offset int64
}

// board is the state of every agent of a run.
type board struct {
	// agents are in the order in which they began.
	agents   []*agentState
	byNumber map[int]*agentState
}

// note gives the agent that the news is about, or nil if it has not begun.
func (b *board) note(news News) *agentState {
	if news.Kind == events.Started {
		if b.byNumber == nil {
			b.byNumber = map[int]*agentState{}
		}
		b.byNumber[news.Number] = &agentState{number: news.Number, label: report.Flat(news.Name), state: string(Running), began: news.Time, offset: news.offset}
		b.agents = append(b.agents, b.byNumber[news.Number])
	}
	agent := b.byNumber[news.Number]
	if agent == nil || !news.isEnd() {
		return agent
	}
	switch agent.ended = news.Time; {
	case news.Failed:
		agent.state = string(Failed)
	case news.Kind == events.Ended:
		agent.state = string(Done)
	default:
		agent.state = string(news.Kind)
	}
	return agent
}

// stop marks the agents that a killed run left open.
func (b *board) stop() {
	for _, agent := range b.agents {
		if agent.state == string(Running) {
			agent.state = string(Stopped)
		}
	}
}

func (b *board) counts() string {
	counts := map[string]int{}
	for _, agent := range b.agents {
		counts[agent.state]++
	}
	var parts []string
	for _, state := range []string{string(Running), string(Done), string(events.Restored), string(Failed), string(Stopped)} {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	if parts == nil {
		return "no agents"
	}
	return "agents: " + strings.Join(parts, ", ")
}

func (a *agentState) took() string {
	switch State(a.state) {
	case Running:
		return time.Since(a.began).Truncate(time.Second).String()
	case Done, Failed:
		return a.ended.Sub(a.began).Round(100 * time.Millisecond).String()
	}
	return ""
}
