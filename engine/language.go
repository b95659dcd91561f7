package engine

import (
	"errors"

	"drive/scenario"
)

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
