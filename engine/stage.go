package engine

import (
	"sync"
	"sync/atomic"
	"time"

	"drive/engine/terminal"
)

// Stage is how a run is shown to people.
type Stage struct {
	// Mirror, if set, is shown the current TUI.
	Mirror *Mirror
	// Keys puts pills for the last presses in the screenshots of a SaveOnly run.
	Keys bool
}

type stageState struct {
	current atomic.Pointer[TUI]
	// spawned counts the TUIs that were ever started.
	spawned atomic.Int64

	mu    sync.Mutex
	marks []mark
	// files are the recordings that the run has kept, in lower case.
	files map[string]bool
}

type mark struct {
	at    time.Time
	label string
}

// Mark starts a caption in every TUI's recording.
func (r *Run) Mark(label string) {
	r.stage.mu.Lock()
	defer r.stage.mu.Unlock()
	r.stage.marks = append(r.stage.marks, mark{time.Now(), r.secrets.hide(label)})
}

// use makes a TUI, or none, the current one.
func (b *Branch) use(t *TUI) {
	b.tui = t
	b.stage.current.Store(t)
	if mirror := b.options.Stage.Mirror; mirror != nil {
		mirror.current.Store(t)
	}
}

// takePresses gives the keys for a screenshot's pills: those since the last screenshot or other input.
func (t *TUI) takePresses() []terminal.Key {
	keys := t.presses
	t.presses = nil
	if options := t.run.options; options.Goldens != SaveOnly || !options.Stage.Keys && (t.record == nil || !t.record.Keys) {
		return nil
	}
	return t.run.veil().keys(keys)
}
