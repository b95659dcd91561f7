package report

import (
	"fmt"
	"strings"

	"drive/engine/events"
)

const (
	maxExcerptRunes = 300
	maxQueuedBytes  = 4 << 20
)

// traceLine is what -v says of an event, if anything.
func traceLine(event events.Event) string {
	switch {
	case event.Begin != nil:
		step := event.Begin
		return fmt.Sprintf("%sstep %d: %s", strings.Repeat("  ", step.Depth), step.Number, excerpt(step.Text))
	case event.End != nil && event.End.Failed:
		return fmt.Sprintf("step %d failed", event.End.Number)
	case event.Request != nil:
		request, kind := event.Request, event.Request.Kind
		if request.Subagent {
			kind += ", subagent"
		}
		return fmt.Sprintf("request %d (%s): %s", request.Number, oneLine(kind), excerpt(request.News))
	case event.Reply != nil:
		return replyLine(event.Reply)
	case event.Call != nil:
		return fmt.Sprintf("call %s: %s %s", oneLine(event.Call.ID), oneLine(event.Call.Tool), excerpt(event.Call.Input))
	case event.Settled != nil:
		return strings.TrimSuffix(fmt.Sprintf("call %s %s: %s", oneLine(event.Settled.ID), oneLine(event.Settled.Status), excerpt(event.Settled.Output)), ": ")
	case event.Golden != nil:
		return oneLine(fmt.Sprintf("golden %s: %s", event.Golden.Name, event.Golden.Status))
	}
	return ""
}

func replyLine(reply *events.Reply) string {
	parts := []string{fmt.Sprintf("reply %d (%s):", reply.Request, oneLine(reply.End))}
	if reply.Reasoning != "" {
		parts = append(parts, "[reasoning: "+excerpt(reply.Reasoning)+"]")
	}
	if reply.Text != "" {
		parts = append(parts, excerpt(reply.Text))
	}
	for _, call := range reply.ToolCalls {
		parts = append(parts, fmt.Sprintf("[%s %s]", oneLine(call.Tool), excerpt(call.Input)))
	}
	return strings.TrimSuffix(strings.Join(parts, " "), ":")
}

// excerpt is the start of a text, on one line.
func excerpt(text string) string {
	start := fmt.Sprintf("%.*s", maxExcerptRunes, text)
	if len(start) < len(text) {
		start += "…"
	}
	return oneLine(start)
}

// traceQueue holds a bounded amount of lines while the output is busy.
type traceQueue struct {
	lines   strings.Builder
	dropped int
}

func (q *traceQueue) add(line string) {
	if q.lines.Len() > maxQueuedBytes {
		q.dropped++
		return
	}
	q.lines.WriteString(line + "\n")
}

func (q *traceQueue) take() string {
	text := q.lines.String()
	if q.dropped > 0 {
		text += fmt.Sprintf("(%s left out, because the output was not being read)\n", counted(q.dropped, "line"))
	}
	*q = traceQueue{}
	return text
}
