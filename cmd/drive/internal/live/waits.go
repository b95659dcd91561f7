package live

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"drive/engine"
	"drive/engine/opencode"
	"drive/engine/terminal"
)

// Time passes between the inputs of a person or an agent, and none between a scenario's steps.
// So the journal writes down, before each input, the waits that lead to how things stood at it.

// completing are the characters that open a list of completions.
const completing = "/@"

// leader begins a shortcut, whose second key must come soon.
const leader = "ctrl+x"

// moment is how things stand just before an input.
type moment struct {
	at     time.Time
	tui    *engine.TUI
	screen *terminal.Screen
	// atRest is set if OpenCode is idle or waits for the user, and moving if it does not even wait at a hold or a call.
	atRest, moving bool
	progress
}

// cursorIn is for a moment that has a screen.
func (m moment) cursorIn(box image.Rectangle) bool {
	return image.Pt(m.screen.Cursor.X, m.screen.Cursor.Y).In(box)
}

func (j *journal) now() moment {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.look(j.run.Current())
}

func (j *journal) look(t *engine.TUI) moment {
	j.letPromptArrive()
	m := moment{tui: t, atRest: j.settled() || j.run.AtRest()}
	if t != nil {
		if !m.atRest {
			_ = t.Rest(j.run.Context()) // What it shows only on the way to the last input's result is no landmark.
		}
		m.screen = j.run.Public(t.Screen())
	}
	m.moving, m.progress = !m.atRest && !j.run.StandsOpen(), j.progress()
	m.at = time.Now()
	return m
}

// waitsSoFar gives those that lead to now, inside a step that is not yet written down. It writes nothing down itself.
func (j *journal) waitsSoFar() []*entry {
	j.mu.Lock()
	defer j.mu.Unlock()
	trial := &journal{run: j.run, entries: slices.Clone(j.entries), tally: j.tally, before: j.before, size: j.size, stirred: true}
	trial.prompts = countless
	trial.await(trial.look(j.run.Current()))
	return slices.Clone(trial.entries[min(len(j.entries), len(trial.entries)):])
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
	defer func(first int) {
		for _, e := range j.entries[min(first, len(j.entries)):] {
			e.at(m.at).unseen = m.requests + 1
		}
	}(len(j.entries))
	if m.screen != nil && m.screen.Size != j.size {
		j.size = m.screen.Size
		j.append(&entry{node: step("resize", literal(j.size.String()))})
	}
	j.awaitJobs(m.jobs)
	switch {
	case j.settled():
	case m.atRest:
		j.awaitLateOutput(m)
		j.awaitUnprompted(m.progress)
		j.awaitAnswer(m)
		j.append(&entry{node: step("waitForIdle", nil)})
		j.awaited, j.prompts = m.requests, 0
	default:
		j.awaitWork(m)
	}
}

// awaitWork waits until a turn has got as far as it had. An input that came sooner could end it before it has used its replies.
func (j *journal) awaitWork(m moment) {
	if m.requests > j.awaited {
		j.awaitRequests(m.requests)
	}
	if m.screen == nil || j.before == nil {
		return
	}
	box, _ := m.tui.Prompt(m.screen)
	inDialog := !box.Empty() && !m.cursorIn(box)
	// A dialog's items depend on how far the turn was when it was opened, and its title does not.
	if target := landmark(m.tui, j.before, m.screen, inDialog, j.wrote); target != nil {
		j.append(&entry{node: step("waitFor", target)})
	} else if opencode.OffersInterrupt(m.screen) && !opencode.OffersInterrupt(j.before) {
		j.append(&entry{node: step("waitFor", flow("regex", literal(opencode.InterruptHint.String())))})
	}
}

// limitFor is a time limit with room for what took so long, or nil if the usual one has that.
func limitFor(took, usual time.Duration) *yaml.Node {
	if 2*took <= usual {
		return nil
	}
	return word(fmt.Sprintf("%.0fs", math.Ceil(2*took.Seconds()/10)*10))
}

// awaitAnswer passes over words that were on the screen already.
func (j *journal) awaitAnswer(m moment) {
	text := gist(j.said)
	if text != "" && m.screen != nil && len(visible(m.tui, m.screen, text)) > 0 && (j.before == nil || len(visible(m.tui, j.before, text)) == 0) {
		j.append(&entry{node: step("waitFor", literal(text))})
	}
}

// wrote reports whether a step has the text as whole words. A part of a word could be a part of a secret.
func (j *journal) wrote(text string) bool {
	const gap = `[\s"'!$;,|&()]`
	words := regexp.MustCompile(`(^|` + gap + `)` + regexp.QuoteMeta(strings.ToValidUTF8(text, "")) + `($|` + gap + `)`)
	return slices.ContainsFunc(j.entries, func(e *entry) bool { return anyScalar(e.node, words.MatchString) })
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
	last := cmp.Or(j.last(), &entry{})
	j.await(before)
	j.before, e.midway, e.began = before.screen, before.moving, before.at
	stirred := j.stirred
	j.late.after, j.late.inputAt = 0, time.Now()
	j.late.commanded = last.typing != nil && !last.typing.inPrompt && len(e.keys) == 1 && e.keys[0].Name == "enter"
	if j.append(e); quiet(before, e) && !last.leads() {
		j.stirred = stirred
	}
}

// quiet reports whether an input needs no wait after it: it edits a prompt that has no list of completions,
// or is the leader key.
func quiet(before moment, e *entry) bool {
	if before.screen == nil {
		return false
	}
	box, _ := before.tui.Prompt(before.screen)
	if !before.cursorIn(box) {
		return false
	} else if e.leads() {
		return true
	}
	completes := slices.ContainsFunc(before.screen.Rows[box.Min.Y:box.Max.Y], func(row terminal.Row) bool { return strings.ContainsAny(row[box.Min.X:box.Max.X].String(), completing) })
	return !completes && (e.typing != nil || len(e.keys) == 1 && (edits(e.keys[0]) || is(e.keys[0].String(), "ctrl+a", "ctrl+e", "ctrl+w", "ctrl+u", "ctrl+k", "ctrl+j", "shift+enter")))
}

func (e *entry) leads() bool { return len(e.keys) == 1 && e.keys[0].String() == leader }

// escapes reports whether a step presses the key that interrupts.
func escapes(node *yaml.Node) bool { return presses(node, "esc") }

func presses(node *yaml.Node, key string) bool {
	return verbOf(node) == "press" && strings.Contains(strings.ToLower(string(encode(node))), key)
}

// checked writes down a screenshot, which does its own waiting.
func (j *journal) checked(node *yaml.Node) {
	j.mu.Lock()
	defer j.mu.Unlock()
	m := j.look(j.run.Current())
	j.awaitLateOutput(m)
	j.awaitUnprompted(m.progress)
	j.awaitAnswer(m)
	j.awaitToastGone(m.tui)
	j.stirred, j.awaited, j.prompts = false, j.run.Model.Asked(), 0
	j.await(m)
	j.append(&entry{node: node})
}
