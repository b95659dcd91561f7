// Package engine runs scenarios: open a Run, do steps on its Branch, close it.
package engine

import (
	"context"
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
