package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"drive/engine/events"
	"drive/engine/model"
	"drive/engine/opencode"
	"drive/engine/render"
	"drive/engine/sandbox"
	"drive/engine/wake"
	"drive/scenario"
)

// Live is where a run lives whose steps are not known when it starts.
type Live struct {
	// Home and the Project inside it are the caller's folders, and outlast the run.
	Home, Project string
	// Database, if set, is where OpenCode keeps its sessions.
	Database string
}

// OpenLive is Open for a run of any length, which is ready for any step that Admit lets in.
// It keeps no events, and a TUI that ends does not end it.
func OpenLive(ctx context.Context, plan *Plan, options Options, live Live) (*Branch, error) {
	plan.traits |= UsesScreen | ExpectsExit | ReadsChanges | RecallsNodes | RestartsServer
	options.Goldens = SaveOnly
	b := newRun(ctx, plan, options, events.NewStream)
	box, err := sandbox.Around(live.Home, live.Project)
	if err != nil {
		return b, err
	}
	b.host = hostIn(box)
	if live.Database != "" {
		b.host.env = []string{opencode.DatabaseEnv(live.Database)}
	}
	return b, b.open(ctx)
}

// Admit checks a step for a live run of the plan, as a scenario's steps are checked before it runs.
func (p *Plan) Admit(step scenario.Step, install *opencode.Install) error {
	alone := &Plan{Scenario: p.Scenario, language: p.language}
	survey := &Survey{plan: alone, names: map[string]scenario.Pos{}}
	survey.checkHeader()
	survey.walk([]scenario.Step{step}, 0)
	if alone.traits.Has(ReadsChanges) && !p.UsesOpenCode() {
		survey.refuseAt(step.Pos, `a live instance keeps no record of a program's talk with the model, so there is no report. Use "drive test" for that.`)
	}
	if problems := slices.Concat(alone.problems, alone.Unsupported(install)); len(problems) > 0 {
		return problems.Sorted()
	}
	return nil
}

// Changed closes at the next change of a screen, a request or a call.
func (r *Run) Changed() <-chan struct{} { return r.changed.Next() }

// Context ends, with the reason as its cause, when the run cannot go on.
func (r *Run) Context() context.Context { return r.ctx }

// Current is the TUI that screen steps act on, or nil. Unlike Branch.TUI, it may be called while a step runs.
func (r *Run) Current() *TUI { return r.stage.current.Load() }

// Value is what the last step would give to "as", or nil.
func (b *Branch) Value() any { return b.value }

// AtRest reports whether OpenCode is idle or waits for the user just now. It may be called while a step runs.
func (r *Run) AtRest() bool { return r.activity() != opencode.Working }

// AsksUser is AtRest for when a dialog of OpenCode's waits for an answer.
func (r *Run) AsksUser() bool { return r.activity() == opencode.Blocked }

func (r *Run) activity() opencode.Activity {
	if r.Model.Streaming() || len(r.Model.Held())+len(r.Model.Waiting()) > 0 {
		return opencode.Working
	}
	_, client := r.host.running()
	if client == nil {
		return opencode.Idle
	}
	ctx, cancel := context.WithTimeout(r.ctx, socketPatience)
	defer cancel()
	activity, err := client.Activity(ctx)
	// An open call beside a dialog waits for the scenario. On an idle server it is only a job in the background.
	if err != nil || activity == opencode.Blocked && len(r.Tools.Open()) > 0 {
		return opencode.Working
	}
	return activity
}

// StandsOpen reports whether a reply stands at a hold, or a call waits for its result.
func (r *Run) StandsOpen() bool { return r.waitsForScenario(Paused) }

// CatchUp waits until the TUIs and the server have dealt with what each has sent the other, or until done or the limit.
func (r *Run) CatchUp(limit time.Duration, done func() bool) {
	r.catchUp(r.ctx, limit, stillLooks, r.openTUIs(), done)
}

// WatchWork looks at OpenCode until the run ends. It reports the time that OpenCode spends
// on a turn without waiting for the scenario, about once a second, and the turn's end.
func (r *Run) WatchWork(worked func(time.Duration), rested func()) {
	for {
		start := time.Now()
		if wake.Sleep(r.ctx, time.Second) != nil {
			return
		}
		changed := r.Changed()
		if r.AtRest() {
			rested()
		} else if !r.waitsForScenario(ended) {
			worked(time.Since(start))
			continue
		}
		select {
		case <-changed:
		case <-r.ctx.Done():
		}
	}
}

// Snap saves a picture of the screen as it is, without any wait.
func (b *Branch) Snap(name string) error {
	t, err := b.TUI()
	if err != nil {
		return err
	}
	return b.concludeShot(Shot{Name: name}, "", b.Public(t.Screen()), render.KeyPills(t.takePresses()), nil)
}

// SaveTo changes the folder for pictures and recordings.
func (r *Run) SaveTo(folder string) { r.options.Out = folder }

// Drain hands over the files that were made and the checks that were left for the end, since the last call.
// It also lets go of what a long run would pile up: old requests, and TUIs that are closed and need no video.
func (r *Run) Drain() (artifacts []events.Artifact, endChecks []func() error) {
	oldest := r.Model.Trim()
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.claimed, func(thing any, _ bool) bool {
		request, is := thing.(*model.Request)
		return is && request.Number < oldest
	})
	r.tuis = slices.DeleteFunc(r.tuis, func(t *TUI) bool {
		return t.closed.Load() && (!t.record.Wanted() || t.video != "") && t.discard()
	})
	artifacts, endChecks, r.artifacts, r.endChecks = r.artifacts, r.endChecks, nil, nil
	return artifacts, endChecks
}

// Conclude is Close, and makes the videos. It gives the files that were made since the last Drain.
func (r *Run) Conclude(ctx context.Context, passed bool) ([]events.Artifact, error) {
	var failures []error
	for _, problem := range r.closeAndExport(ctx, passed) {
		failures = append(failures, errors.New(problem.Message))
	}
	return r.artifacts, errors.Join(failures...)
}
