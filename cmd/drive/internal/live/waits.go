package live

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"drive/engine"
	"drive/engine/terminal"
)

// Time passes between the inputs of a person or an agent, and none between a scenario's steps.
// So the journal writes down, before each input, the waits that lead to how things stood at it.

// moment is how things stand just before an input.
type moment struct {
	tui    *engine.TUI
	screen *terminal.Screen
	// atRest is set if OpenCode is idle or waits for the user, and moving if it does not even wait at a hold or a call.
	atRest, moving bool
	requests       int
}

func (j *journal) now() moment {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.look(j.run.Current())
}

func (j *journal) look(t *engine.TUI) moment {
	m := moment{tui: t, atRest: j.settled() || j.run.AtRest()}
	// The server seems idle while a prompt is still on its way there.
	if j.prompted && m.atRest && j.run.Model.Asked() == j.awaited {
		j.run.CatchUp(j.run.Context())
		m.atRest = j.run.AtRest()
	}
	if j.prompted = false; t != nil {
		if !m.atRest {
			_ = t.Rest(j.run.Context()) // What it shows only on the way to the last input's result is no landmark.
		}
		m.screen = j.run.Public(t.Screen())
	}
	m.moving, m.requests = !m.atRest && !j.run.StandsOpen(), j.run.Model.Asked()
	return m
}

// lookAfresh is now, for a moment inside a step that is not yet written down.
func (j *journal) lookAfresh() moment {
	j.mu.Lock()
	defer j.mu.Unlock()
	stirred := j.stirred
	defer func() { j.stirred = stirred }()
	j.stirred = true
	return j.look(j.run.Current())
}

// caughtUp is for a step that has waited for all the requests so far.
func (j *journal) caughtUp() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.awaited = j.run.Model.Asked()
}

func (j *journal) unsettled() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return !j.settled()
}

// settled reports whether the steps so far wait for all that they have set going.
func (j *journal) settled() bool { return !j.stirred && j.run.Model.Asked() <= j.awaited }

// pause writes down the waits that lead to a moment.
func (j *journal) pause(m moment) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.await(m)
}

func (j *journal) await(m moment) {
	if m.screen != nil && m.screen.Size != j.size {
		j.size = m.screen.Size
		j.append(&entry{node: step("resize", literal(j.size.String()))})
	}
	switch {
	case j.settled():
	case m.atRest:
		j.awaitAnswer(m)
		j.append(&entry{node: step("waitForIdle", nil)})
		j.awaited = m.requests
	default:
		j.awaitWork(m)
	}
}

// awaitWork waits until a turn has got as far as it had. An input that came sooner could end it before it has used its replies.
func (j *journal) awaitWork(m moment) {
	if m.requests > j.awaited {
		j.append(&entry{node: step("expectRequests", flow("count", flow("min", number(m.requests-j.strayRequests))))})
		j.awaited = m.requests
	}
	if m.screen != nil && j.before != nil {
		if target := landmark(m.tui, j.before, m.screen, j.wrote); target != nil {
			j.append(&entry{node: step("waitFor", target)})
		}
	}
}

func (j *journal) awaitAnswer(m moment) {
	if text := gist(j.said); text != "" && m.screen != nil && len(visible(m.tui, m.screen, text)) > 0 {
		j.append(&entry{node: step("waitFor", literal(text))})
	}
}

// wrote reports whether the text is part of a step.
func (j *journal) wrote(text string) bool {
	return slices.ContainsFunc(j.entries, func(e *entry) bool { return mentions(e.node, text) })
}

// beforeInput remembers the screen, so that what a step adds to it can be told.
func (j *journal) beforeInput() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if t := j.run.Current(); t != nil {
		j.before = t.Screen()
	}
}

// did writes down an input, after the waits that lead to the moment before it.
func (j *journal) did(before moment, node *yaml.Node) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.input(before, &entry{node: node})
	if verbOf(node) == "resize" {
		j.size = before.tui.Screen().Size
	}
}

func (j *journal) input(before moment, e *entry) {
	j.await(before)
	j.before, e.midway = before.screen, before.moving
	j.append(e)
}

// escapes reports whether a step presses the key that interrupts.
func escapes(node *yaml.Node) bool {
	return verbOf(node) == "press" && strings.Contains(strings.ToLower(string(encode(node))), "esc")
}

// checked writes down a screenshot, which does its own waiting.
func (j *journal) checked(node *yaml.Node) {
	j.mu.Lock()
	defer j.mu.Unlock()
	m := j.look(j.run.Current())
	j.awaitAnswer(m)
	j.stirred, j.awaited = false, j.run.Model.Asked()
	j.await(m)
	j.append(&entry{node: node})
}
