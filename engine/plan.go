package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"drive/engine/opencode"
	"drive/scenario"
)

// Plan is a valid scenario, and what running it takes.
type Plan struct {
	*scenario.Scenario
	language *Language
	traits   Trait
	// lineBound are the steps that need the semantic socket, or attach tools.
	lineBound scenario.Problems
	problems  scenario.Problems
}

// Planner is options that have more to say before a run than their step's Spec.
// It is asked only if their values are known by then.
type Planner interface{ Plan(*Survey) }

// PartPlanner is a Planner that is always asked. Values that are not known yet are zero.
type PartPlanner interface{ PlanKnown(*Survey) }

// Survey is a walk over a scenario's steps, in the order in which they are written.
type Survey struct {
	plan *Plan
	step scenario.Step
	// around are the traits of the steps that this one is inside.
	around Trait
	names  map[string]scenario.Pos
	wanted []wanted
	// vague is set if a step's values, and so the names that it declares, are not known yet.
	vague bool
}

// wanted is a name that a step uses, and that some step must declare.
type wanted struct {
	kind, name, advice string
	pos                scenario.Pos
}

func (l *Language) plan(sc *scenario.Scenario) *Plan {
	plan := &Plan{Scenario: sc, language: l}
	survey := &Survey{plan: plan, names: map[string]scenario.Pos{}, vague: sc.Incomplete}
	survey.checkHeader()
	survey.walk(sc.Steps, 0)
	survey.checkWanted()
	plan.problems = append(plan.problems, plan.checkClips()...)
	return plan
}

func (s *Survey) walk(steps []scenario.Step, around Trait) {
	for _, step := range steps {
		s.step, s.around = step, around
		traits := s.plan.language.steps[step.Verb].Traits
		s.Add(traits)
		if options, known := step.Static(); !known {
			s.vague = s.vague || len(step.Children()) == 0 && !traits.Has(RunsAgent)
		} else if planner, ok := options.(Planner); ok {
			planner.Plan(s)
		}
		if planner, ok := step.Known().(PartPlanner); ok {
			planner.PlanKnown(s)
		}
		s.walk(step.Children(), around|traits)
	}
}

// Written reports whether the step has the option, which its value cannot tell if that is null.
func (s *Survey) Written(option string) bool { return s.step.Has(option) }

// Refuse reports a mistake in the step.
func (s *Survey) Refuse(format string, args ...any) { s.refuseAt(s.step.Pos, format, args...) }

func (s *Survey) refuseAt(pos scenario.Pos, format string, args ...any) {
	s.plan.problems = append(s.plan.problems, pos.Problemf(format, args...))
}

// Add gives the step more traits.
func (s *Survey) Add(traits Trait) {
	what := s.step.Verb
	if traits.Has(UsesSemantics) {
		what = "a target with role, label, id or a state"
	}
	s.AddFor(what, traits)
}

// AddFor is Add for the traits that only a part of the step has. Messages name that part.
func (s *Survey) AddFor(what string, traits Trait) {
	s.plan.traits |= traits
	switch {
	case traits.Has(UsesServer|UsesV2|UsesSemantics) && s.plan.Header.Program != nil:
		s.Refuse(`%s needs OpenCode, but this scenario runs a program. Remove one or the other.`, what)
	case traits.Has(UsesScreen|Golden|RestartsServer) && s.around.Has(Concurrent):
		s.Refuse(`%s cannot be inside "pipeline", whose items run at the same time. Move it before or after the pipeline, or use "repeat".`, what)
	case traits.Has(UsesV2 | UsesSemantics):
		s.plan.lineBound = append(s.plan.lineBound, s.step.Pos.Problemf("%s needs OpenCode 2", what))
	case traits.Has(Golden) && s.around.Has(Branches):
		s.Refuse(`%s cannot be inside "if": its golden would be compared only sometimes. Move it after the "if".`, what)
	}
}

// Golden claims the name of a golden of that kind.
func (s *Survey) Golden(kind, name string) {
	key := kind + " " + strings.ToLower(name) // Some file systems do not tell letter case apart.
	if first, taken := s.names[key]; taken {
		s.Refuse("there is already a %s called %q, at line %d. Give each its own name.", kind, name, first.Line)
	} else if s.around.Has(Repeats) && !s.around.Has(Concurrent) {
		s.Refuse(`every round would take a %s called %q. Move it out of the loop, or name it "%s-${{ index }}".`, kind, name, name)
	}
	s.names[key] = s.step.Pos
}

// Declare makes a name of some kind, such as a hold's, known.
func (s *Survey) Declare(kind, name string) { s.names[kind+" "+name] = s.step.Pos }

// Want refuses the step, with advice, unless some step declares the name.
func (s *Survey) Want(kind, name, advice string) {
	s.wanted = append(s.wanted, wanted{kind, name, advice, s.step.Pos})
}

func (s *Survey) checkWanted() {
	for _, want := range s.wanted {
		if _, declared := s.names[want.kind+" "+want.name]; declared || s.vague {
			continue
		}
		var known []string
		for _, key := range slices.Sorted(maps.Keys(s.names)) {
			if name, ok := strings.CutPrefix(key, want.kind+" "); ok {
				known = append(known, name)
			}
		}
		advice := scenario.Suggest(want.name, known)
		if advice == "" {
			advice = " " + want.advice
		}
		s.refuseAt(want.pos, "there is no %s called %q.%s", want.kind, want.name, advice)
	}
}

// Skip is why the scenario does not run on this OpenCode, or "". install is nil for a program.
func (p *Plan) Skip(install *opencode.Install) string {
	if p.UsesOpenCode() && !slices.Contains(p.Header.OpenCode.Versions, install.Line.Major()) {
		return fmt.Sprintf("not for OpenCode %d", install.Line.Major())
	}
	return p.Header.Skip
}

// UsesOpenCode reports whether running the plan needs an OpenCode.
func (p *Plan) UsesOpenCode() bool { return p.Header.Program == nil && p.Header.Skip == "" }

// Unsupported lists what the scenario asks for that this OpenCode cannot do.
func (p *Plan) Unsupported(install *opencode.Install) scenario.Problems {
	if !p.UsesOpenCode() || p.Skip(install) != "" {
		return nil
	}
	var bound scenario.Problems
	if can := install.Line.Abilities(); !can.Socket || !can.Attach {
		bound = slices.Clone(p.lineBound)
	}
	for _, tool := range p.Header.Tools {
		if name := ToolName(tool.Name); isBuiltin(name) && !slices.Contains(install.Line.Builtins(), name) {
			bound = append(bound, tool.Pos.Problemf("the tool %q needs OpenCode 2", name))
		}
	}
	for i, problem := range bound {
		bound[i] = problem.Pos.Problemf("%s, and this is OpenCode %s. To skip the scenario here, add this line at its top: opencode: {versions: [2]}", problem.Message, install.Version)
	}
	if err := install.CheckTheme(p.Header.TUIConfig); err != nil {
		bound = append(bound, p.KeyPos("tuiConfig", "theme").Problemf("%v", err))
	}
	return bound
}
