package steps

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"drive/engine"
	"drive/scenario"
)

type agentOptions struct {
	Prompt       string         `opt:"prompt,short,required,nonempty" doc:"What to ask."`
	Label        string         `opt:"label,nonempty" doc:"What to call the agent and its session. The default is the start of the prompt."`
	Agent        string         `opt:"agent,nonempty" doc:"Which of OpenCode's agents answers, such as plan."`
	Model        string         `opt:"model,nonempty" doc:"The model, as provider/model. The default is OpenCode's."`
	Instructions string         `opt:"instructions,nonempty" doc:"Text to add to the system prompt."`
	Session      string         `opt:"session,nonempty" doc:"A name: agents with the same one continue one session, which keeps its agent, model, instructions and tools. Or the id of a session. The default is a new session."`
	Schema       map[string]any `opt:"schema" doc:"A JSON Schema. The value is then JSON that fits it; any other answer is asked for again, once."`
	Tools        []string       `opt:"tools" doc:"The only tools to offer; [] is none. edit, write and patch go together. An MCP tool is server_tool, or server_* for all. Without this, the permissions decide."`
	As           string         `opt:"as,defines" doc:"A name for the answer, for ${{ name }}."`
}

func (o agentOptions) Validate() error {
	if provider, model, _ := strings.Cut(o.Model, "/"); o.Model != "" && (provider == "" || model == "") {
		return scenario.At("model", errors.New(`a model is written with its provider, as provider/model. "opencode models" lists them`))
	}
	for _, tool := range o.Tools {
		if tool == "" || strings.ContainsAny(tool, " ,") {
			return scenario.At("tools", fmt.Errorf("%q cannot be a tool's name. Write a list, such as [read, grep]", tool))
		}
	}
	return scenario.At("schema", scenario.CheckSchema(o.Schema))
}

// PlanKnown is for the tools, which are known even where the prompt is not.
func (o agentOptions) PlanKnown(s *engine.Survey) { s.Offered(o.Tools) }

func (o agentOptions) task() engine.Task {
	task := engine.Task{Prompt: o.Prompt, Agent: o.Agent, Model: o.Model, Instructions: o.Instructions, Session: o.Session, Schema: o.Schema}
	if o.Tools != nil {
		task.Tools = make([]string, len(o.Tools))
	}
	for i, tool := range o.Tools {
		task.Tools[i] = engine.ToolName(tool)
	}
	return task
}

var agent = engine.Define(engine.Spec{
	Name:    "agent",
	Summary: "Runs one whole turn in an OpenCode session, without a TUI. Whatever would ask the user is refused. In a test, queue or serve its replies first.",
	Example: "agent: {prompt: Sum up README.md, tools: [read], as: summary}",
	Traits:  engine.UsesServer | engine.RunsAgent | engine.InWorkflows,
}, func(ctx context.Context, b *engine.Branch, o agentOptions) error {
	first, err := b.OptionsAtFirst()
	if err != nil {
		return err
	}
	value, err := b.Agent(ctx, o.Label, o.task(), first.(agentOptions).task())
	if err == nil {
		b.Bind(o.As, value)
	}
	return err
})

type pipelineOptions struct {
	Items       []any           `opt:"items,required" doc:"The list to work through."`
	Steps       []scenario.Step `opt:"steps,required,nonempty" binds:"item,index" doc:"The steps for each. In them, ${{ item }} is the item and ${{ index }} its place, from 0."`
	Concurrency int             `opt:"concurrency" min:"1" max:"100" default:"8" doc:"How many items are worked on at once."`
	FailFast    bool            `opt:"failFast" doc:"An item that fails interrupts the others and fails the step. Without this, its value is {__error: message}."`
	As          string          `opt:"as,defines" doc:"A name for the list of each item's last value, in the order of the items."`
}

var pipeline = engine.Define(engine.Spec{
	Name:    "pipeline",
	Summary: "Does steps for each item of a list, several items at once. There can be no screen step, screenshot or report inside it. In a test, a check that fails inside it always fails the scenario.",
	Example: "pipeline:\n  items: [a.ts, b.ts]\n  as: reviews\n  steps:\n    - agent: Review ${{ item }}",
	Traits:  engine.Unhurried | engine.Concurrent | engine.InWorkflows,
}, func(ctx context.Context, b *engine.Branch, o pipelineOptions) error {
	values, err := b.Pipeline(ctx, o.Items, o.Steps, o.Concurrency, o.FailFast)
	if err == nil {
		b.Bind(o.As, values)
	}
	return err
})
