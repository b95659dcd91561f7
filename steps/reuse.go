package steps

import (
	"context"
	"errors"
	"time"

	"drive/engine"
	"drive/scenario"
)

type includeOptions struct {
	File scenario.Included `opt:"file,short,required" doc:"A file of steps, relative to this one."`
	Vars map[string]any    `opt:"vars,locals" doc:"Values for the ${{ names }} in it."`
	As   string            `opt:"as,defines" doc:"A name for the file's output, if it is a workflow."`
}

func (o includeOptions) PlanKnown(s *engine.Survey) {
	if o.As != "" && o.File.Path != "" && !o.File.HasOutput() {
		s.Refuse(`%s has no "output", so there is nothing to call %q. Add one to that file, or remove "as".`, o.File.Path, o.As)
	}
	for _, tool := range o.File.Tools {
		if !s.HasTool(tool) {
			s.Refuse(`the included workflow has the tool %q, but only the outermost file's tools count. Add it under "tools" there; in a test, with a "result".`, tool)
		}
	}
}

var include = engine.Define(engine.Spec{
	Name:    "include",
	Summary: "Does the steps of another file.",
	Example: "include: {file: _ask.yaml, vars: {question: Hello}}",
	Traits:  engine.Unhurried | engine.InWorkflows,
}, func(ctx context.Context, b *engine.Branch, o includeOptions) error {
	if err := b.DoAll(ctx, o.File.Steps); err != nil || !o.File.HasOutput() {
		return err
	}
	output, err := o.File.Output(b.Scope)
	b.Bind(o.As, output)
	return err
})

type repeatOptions struct {
	Times int             `opt:"times,required" min:"1" max:"10000" doc:"How often."`
	Steps []scenario.Step `opt:"steps,required,nonempty" binds:"index" doc:"The steps. In them, ${{ index }} counts the rounds from 0."`
}

var repeat = engine.Define(engine.Spec{
	Name:    "repeat",
	Summary: "Does steps several times.",
	Example: "repeat:\n  times: 3\n  steps:\n    - press: down",
	Traits:  engine.Unhurried | engine.Repeats | engine.InWorkflows,
}, func(ctx context.Context, b *engine.Branch, o repeatOptions) error {
	outer := b.Scope
	defer func() { b.Scope = outer }()
	for index := range o.Times {
		b.Scope = outer.With("index", index)
		if err := b.DoAll(ctx, o.Steps); err != nil {
			return err
		}
	}
	return nil
})

type ifOptions struct {
	Appears target          `opt:"appears,required" doc:"What to look for."`
	Within  time.Duration   `opt:"within" doc:"How long to wait for it. Without this, the settled screen decides."`
	Then    []scenario.Step `opt:"then" doc:"The steps if it appears."`
	Else    []scenario.Step `opt:"else" doc:"The steps if it does not."`
}

func (o ifOptions) Validate() error {
	if len(o.Then)+len(o.Else) == 0 {
		return errors.New(`this "if" does nothing. Add steps under "then" or "else"`)
	}
	return nil
}

func (o ifOptions) Plan(s *engine.Survey) { o.Appears.Plan(s) }

var ifAppears = onScreen(engine.Spec{
	Name:    "if",
	Summary: "Does one list of steps or another, by whether something appears. There can be no screenshot or report inside it.",
	Example: "if:\n  appears: Permission required\n  within: 2s\n  then:\n    - click: Allow once",
	Traits:  engine.Unhurried | engine.Branches,
}, func(ctx context.Context, b *engine.Branch, tui *engine.TUI, o ifOptions) error {
	appeared, err := o.decide(ctx, b, tui)
	switch {
	case err != nil:
		return err
	case appeared:
		return b.DoAll(ctx, o.Then)
	}
	return b.DoAll(ctx, o.Else)
})

// decide takes only "not there" for a no. Any other error fails the scenario.
func (o ifOptions) decide(ctx context.Context, b *engine.Branch, tui *engine.TUI) (appeared bool, err error) {
	if o.Within == 0 {
		if err := o.Appears.awaitSomething(ctx, b, tui); err != nil {
			return false, err
		}
	}
	end := time.Now().Add(b.Scale(o.Within))
	err = b.Poll(ctx, func() error {
		err := o.Appears.present(b, tui)
		if appeared = err == nil; errors.As(err, new(engine.NotYet)) && !time.Now().Before(end) {
			return nil
		}
		return err
	})
	return appeared, err
}
