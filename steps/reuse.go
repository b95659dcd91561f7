package steps

import (
	"context"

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
