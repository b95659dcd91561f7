// Package engine runs scenarios: open a Run, do steps on its Branch, close it.
package engine

import (
	"context"
	"errors"
	"reflect"

	"drive/scenario"
)

// Trait is something that a step needs or does, which drive must know before it launches anything.
type Trait uint

// The traits of a step.
const (
	// UsesScreen needs a TUI or a program in a terminal.
	UsesScreen Trait = 1 << iota
	// UsesServer needs OpenCode, so it cannot be used with a program.
	UsesServer
	// UsesV2 needs OpenCode 2.
	UsesV2
	// UsesSemantics needs OpenCode 2's semantic tree.
	UsesSemantics
	// ChangesServer leaves marks that another scenario could see, so the server is not shared.
	ChangesServer
	// RestartsServer needs sessions kept in a file.
	RestartsServer
	// Launches has start-up's time limit instead of a step's.
	Launches
	// Unhurried has no time limit unless it is given one: it runs other steps, or takes a stated time.
	Unhurried
	// ExpectsExit lets the target end without failing the scenario at once.
	ExpectsExit
	// Golden compares with a golden.
	Golden
	// ReadsChanges needs to know what the project was like at the start.
	ReadsChanges
	// RecallsNodes needs to know which semantic nodes were on screen earlier.
	RecallsNodes
	// Repeats runs its inner steps more than once.
	Repeats
	// Branches may skip its inner steps.
	Branches
	// Concurrent runs its inner steps several times at once.
	Concurrent
	// RunsAgent needs no TUI for a turn, and in a workflow has an agent's time limit.
	RunsAgent
	// InWorkflows makes sense with a real model and no screen.
	InWorkflows
)

// Has reports whether t includes any of other.
func (t Trait) Has(other Trait) bool { return t&other != 0 }

// Spec is what the reference and the planner know about a step.
type Spec struct {
	Name, Summary, Example string
	Traits                 Trait
}

// Step is one verb of the language.
type Step struct {
	Spec
	options reflect.Type
	run     func(context.Context, *Branch, any) error
}

// Define makes a step whose options are the tagged struct O; see scenario.Verb.
// The errors of run are bare: the engine adds the position. O may be a Planner.
func Define[O any](spec Spec, run func(context.Context, *Branch, O) error) Step {
	return Step{spec, reflect.TypeFor[O](), func(ctx context.Context, b *Branch, options any) error {
		return run(ctx, b, options.(O))
	}}
}

// Verb is the step as the loader sees it.
func (s Step) Verb() scenario.Verb {
	return scenario.Verb{Name: s.Name, Summary: s.Summary, Example: s.Example, Options: s.options}
}

// Language is a set of steps, and the loader of files written in them.
type Language struct {
	*scenario.Loader
	steps map[string]Step
}

// NewLanguage makes the language of these steps.
func NewLanguage(steps []Step) *Language {
	language := &Language{steps: make(map[string]Step, len(steps))}
	verbs := make([]scenario.Verb, len(steps))
	for i, step := range steps {
		language.steps[step.Name], verbs[i] = step, step.Verb()
	}
	language.Loader = scenario.NewLoader(verbs)
	return language
}

// Plans loads a file and checks each of its scenarios as a whole. The error is scenario.Problems.
func (l *Language) Plans(path string, in scenario.Inputs) ([]*Plan, error) {
	text, err := scenario.ReadText(path)
	if err != nil {
		return nil, err
	}
	return l.PlansOf(path, text, in)
}

// PlansOf is Plans for text that stands for the file at path.
func (l *Language) PlansOf(path string, text []byte, in scenario.Inputs) ([]*Plan, error) {
	in.Late = append([]string{"resuming"}, in.Late...)
	scenarios, err := l.LoadText(path, text, in)
	problems, _ := errors.AsType[scenario.Problems](err)
	plans := make([]*Plan, len(scenarios))
	for i, sc := range scenarios {
		plans[i] = l.plan(sc)
		problems = append(problems, plans[i].problems...)
		if scenario.InWorkflowFolder(path) {
			problems = append(problems, plans[i].WorkflowProblems()...)
		}
	}
	if len(problems) > 0 {
		return nil, problems.Sorted()
	}
	return plans, err
}
