package engine

import (
	"slices"
	"strings"

	"drive/scenario"
)

// workflowKeys are the keys of the header that mean something on the user's own OpenCode.
var workflowKeys = []string{"name", "description", "tags", "vars", "env", "tools", "timeout", "opencode", "output", "steps"}

// insteadOfKey is what a workflow has in place of some of the other keys.
var insteadOfKey = map[string]string{
	"project":     " Choose the folder with -dir.",
	"config":      " Put the settings in a file, and name it with -config.",
	"permissions": ` Give each agent its "tools".`,
	"matrix":      ` Use a "pipeline" step.`,
}

// WorkflowProblems lists what the plan has that makes sense only in a test.
func (p *Plan) WorkflowProblems() scenario.Problems {
	var problems scenario.Problems
	for _, key := range p.Keys() {
		if !slices.Contains(workflowKeys, key) {
			problems = append(problems, p.KeyPos(key).Problemf("%q is for tests, and a workflow runs on your own OpenCode and files. Remove it.%s", key, insteadOfKey[key]))
		}
	}
	for _, key := range p.Keys("opencode") {
		if key != "versions" {
			problems = append(problems, p.KeyPos("opencode", key).Problemf("%q is for tests, and a workflow runs on your own OpenCode. Remove it.", key))
		}
	}
	for _, tool := range p.Header.Tools {
		if tool.Run == "" && tool.Result == nil {
			problems = append(problems, tool.Pos.Problemf(`in a workflow, nothing would answer a call of %s. Give it a command with "run". To choose among OpenCode's own tools, use an agent's "tools".`, tool.Name))
		}
	}
	var walk func([]scenario.Step)
	walk = func(steps []scenario.Step) {
		for _, step := range steps {
			if !p.language.steps[step.Verb].Traits.Has(InWorkflows) {
				problems = append(problems, step.Pos.Problemf("%s is for tests. A workflow has a real model and no screen, and its steps are: %s.\n"+
					`To test a workflow, put such steps in a scenario that has "include" for it.`, step.Verb, p.language.workflowSteps()))
			}
			walk(step.Children())
		}
	}
	walk(p.Steps)
	return problems.Sorted()
}

func (l *Language) workflowSteps() string {
	var names []string
	for name, step := range l.steps {
		if step.Traits.Has(InWorkflows) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, ", ")
}

// headless reports whether the scenario has agents and nothing to do with a TUI.
func (p *Plan) headless() bool {
	return p.traits.Has(RunsAgent) && !p.traits.Has(UsesScreen) && p.Header.Record == nil
}
