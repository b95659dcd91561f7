package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"drive/engine/compare"
	"drive/engine/events"
	"drive/engine/terminal"
	"drive/engine/tools"
	"drive/scenario"
)

// Branch is one line of steps through a Run, and what those steps pass on to one another.
type Branch struct {
	*Run
	Scope scenario.Scope
	// Taken are the calls that its steps took, oldest first.
	Taken []TakenCall
	// Around, if set, gets each step, and does it by calling do. A pipeline's inner steps do not come here.
	Around func(step scenario.Step, do func() error) error

	tui *TUI
	// step is the one being done, and depth the number of steps around it.
	step  scenario.Step
	depth int
	// claims are what that step has claimed.
	claims []any
	// traced is the screen that the event log had last.
	traced *terminal.Screen

	// value is the last step's, or nil.
	value any
	// sessions has a Task for each of its agents' sessions, by name and by id.
	sessions scenario.Scope
	// path leads to the branch through pipelines, and places counts its own agents and pipelines.
	path   string
	places int
	// item starts the text of its steps in the event log, where those of a pipeline's items are mixed.
	item string
	// agentFailed tells an agent's failure, which a pipeline can pass over in a test, from a check's.
	agentFailed bool
}

// TakenCall is a call, and the step that took it.
type TakenCall struct {
	*tools.Call
	Pos scenario.Pos
}

// Pos is where the step that is being done was written.
func (b *Branch) Pos() scenario.Pos { return b.step.Pos }

// nextPlace names an agent or a pipeline the same in every run of the file, however its branches are timed.
func (b *Branch) nextPlace() string {
	b.places++
	return b.path + strconv.Itoa(b.places)
}

// OptionsAtFirst are the current step's, as they are when the run is not resuming.
func (b *Branch) OptionsAtFirst() (any, error) {
	options, _, err := b.step.Resolve(b.Scope.With("resuming", false))
	return options, err
}

// Bind makes a value the step's, and gives it the name from the step's "as", if it has one.
func (b *Branch) Bind(name string, value any) {
	if b.value = value; name != "" {
		b.Scope = b.Scope.With(name, value)
	}
}

// DoAll does the steps in order, until one fails.
func (b *Branch) DoAll(ctx context.Context, steps []scenario.Step) error {
	for _, step := range steps {
		if err := b.Do(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

// Do does one step. Its error has a position.
func (b *Branch) Do(ctx context.Context, step scenario.Step) error {
	if b.Around != nil {
		return b.Around(step, func() error { return b.do(ctx, step) })
	}
	return b.do(ctx, step)
}

func (b *Branch) do(ctx context.Context, step scenario.Step) error {
	number := int(b.steps.Add(1))
	b.Log.Add(events.Event{Begin: &events.Step{Number: number, Depth: b.depth, Text: b.item + step.String(), Position: step.Pos.String()}})
	outer, mismatches := b.step, b.goldens.failed()
	b.step, b.value = step, nil
	b.depth++
	err := place(step.Pos, b.perform(ctx, step))
	b.settleClaims(err == nil)
	b.step = outer
	b.depth--
	b.Log.Add(events.Event{End: &events.StepEnd{Number: number, Failed: err != nil || b.goldens.failed() > mismatches, Screen: b.trace()}})
	return err
}

func (b *Branch) perform(ctx context.Context, step scenario.Step) error {
	if err := cmp.Or(context.Cause(b.ctx), context.Cause(ctx)); err != nil {
		return err
	}
	options, limit, err := step.Resolve(b.Scope)
	if err != nil {
		return err
	}
	b.LetSubagentsRun(ctx)
	definition := b.Plan.language.steps[step.Verb]
	switch {
	case limit > 0 || definition.Traits.Has(Unhurried):
	case definition.Traits.Has(RunsAgent):
		limit = b.agentTime()
	case definition.Traits.Has(Launches):
		limit = startLimit
	default:
		limit = b.Header.Timeout
	}
	ctx, cancel := b.limit(ctx, limit)
	defer cancel()
	err = definition.run(ctx, b, options)
	if err == nil || isPlaced(err) {
		return err
	}
	b.agentFailed = errors.As(err, new(agentError))
	if cause := context.Cause(b.ctx); cause != nil {
		return cause // A step sees only the symptoms of a target that died.
	}
	if timeout, late := errors.AsType[timeoutError](context.Cause(ctx)); late && !errors.As(err, new(explained)) {
		return b.Explain(timeout.because(fmt.Sprintf("%s has not finished.", step.Verb)))
	}
	return err
}

// trace is the current screen for the event log, or "" if the log has it or does not want it.
func (b *Branch) trace() events.Screen {
	if !b.options.Trace || b.tui == nil || b.tui.Screen() == b.traced {
		return ""
	}
	b.traced = b.tui.Screen()
	return events.Screen(compare.EncodeScreen(b.secrets.hideOnScreen(b.traced), true))
}

// AtEnd has check run when the scenario ends. Its error is placed at the current step.
func (b *Branch) AtEnd(check func() error) {
	pos := b.step.Pos
	b.mu.Lock()
	defer b.mu.Unlock()
	b.endChecks = append(b.endChecks, func() error { return place(pos, check()) })
}

// Claim reports whether this is the first claim of a thing, such as a request. It lapses if the step fails.
func (b *Branch) Claim(thing any) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.claimed[thing] {
		return false
	}
	b.claimed[thing], b.claims = true, append(b.claims, thing)
	return true
}

func (b *Branch) settleClaims(keep bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !keep {
		for _, thing := range b.claims {
			delete(b.claimed, thing)
		}
	}
	b.claims = nil
}
