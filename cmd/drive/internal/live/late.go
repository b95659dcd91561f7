package live

import (
	"time"

	"drive/engine"
	"drive/engine/opencode"
	"drive/engine/terminal"
)

// lull is how long a screen stands still before a change counts as a late one.
const lull = time.Second

// late is what a journal knows of changes that come by themselves while OpenCode is idle. A scenario would not wait for them.
type late struct {
	shown            *terminal.Screen
	shownAt, inputAt time.Time
	// commanded is set if the last input entered text outside the prompt box, as in a terminal pane.
	commanded bool
	// after is how long after that input the last late change came, or 0.
	after time.Duration
	// toast is the start of the last one, until a step waits for it to go.
	toast string
}

// see is for each change of the run.
func (j *journal) see() {
	j.mu.Lock()
	defer j.mu.Unlock()
	t, l := j.run.Current(), &j.late
	if t == nil || t.Screen() == l.shown {
		return
	}
	if l.commanded && min(time.Since(l.shownAt), time.Since(l.inputAt)) > lull {
		l.after = time.Since(l.inputAt)
	}
	l.shown, l.shownAt = t.Screen(), time.Now()
	if text := gist(opencode.Toast(l.shown)); steady(text) && j.run.Plan.UsesOpenCode() {
		l.toast = text
	}
}

// awaitLateOutput waits for what a command has printed after a pause.
func (j *journal) awaitLateOutput(m moment) {
	if after := j.late.after; after > 0 && m.screen != nil && j.before != nil && m.requests == j.awaited {
		if target := landmark(m.tui, j.before, m.screen, false, j.wrote); target != nil {
			wait := step("waitFor", target)
			set(wait, "timeout", limitFor(after, j.run.Header.Timeout))
			j.append(&entry{node: wait})
		}
	}
	j.late.after, j.late.commanded = 0, false
}

// awaitToastGone is for a picture, which would otherwise show a toast that has since gone, or not, by the machine's speed.
func (j *journal) awaitToastGone(t *engine.TUI) {
	if toast := j.late.toast; toast != "" && t != nil && !t.Ended() && len(visible(t, t.Screen(), toast)) == 0 {
		j.append(&entry{node: step("waitForGone", literal(toast))})
		j.late.toast = ""
	}
}

// beforePicture is awaitToastGone for a step that was sent, and for the end.
func (j *journal) beforePicture() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.awaitToastGone(j.run.Current())
}
