package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"drive/engine"
	"drive/engine/model"
	"drive/engine/tools"
	"drive/scenario"
)

// callName is the id of a controlled call, or its tool's name. Empty, it means any.
type callName string

func (n callName) fits(id, tool string) bool {
	return n == "" || string(n) == id || engine.ToolName(string(n)) == tool
}

func (n callName) plan(s *engine.Survey) {
	if strings.HasPrefix(string(n), model.MadeUpID) {
		s.Want(engine.CallName, string(n), `That id can be another on the next run. Give the toolCall an "id" of your own, and write that here.`)
	} else if n != "" {
		s.Want(engine.CallName, engine.ToolName(string(n)), fmt.Sprintf(`To control a tool, list it at the top of the file, as in "tools: [%s]".`, n))
	}
}

// takeNext waits for a call that no step has taken, and takes it.
func (n callName) takeNext(ctx context.Context, b *engine.Branch, input map[string]any) (call *tools.Call, err error) {
	err = b.Await(ctx, func() error {
		call = b.Tools.Take(func(c *tools.Call) bool { return n.fits(c.ID, c.Tool) && (len(input) == 0 || contains(c.Input, input)) })
		if call != nil {
			b.Taken = append(b.Taken, engine.TakenCall{Call: call, Pos: b.Pos()})
			return nil
		}
		return engine.NotYet(func() string { return n.whyNone(b, input) })
	})
	return call, err
}

func (n callName) whyNone(b *engine.Branch, input map[string]any) string {
	what := "call"
	if n != "" {
		what = fmt.Sprintf("call %q", n)
	}
	if input != nil {
		what += " with the input " + b.Clip(asText(input))
	}
	return "no new " + what + ` has come. A call comes only if its tool is listed under "tools", the model has made it, and any permission was given.` + lastMisuse(b)
}

// find is the call that the name means: the last one taken that fits, an open one first, or else the next to come.
func (n callName) find(ctx context.Context, b *engine.Branch) (*tools.Call, error) {
	var ended *tools.Call
	for _, taken := range slices.Backward(b.Taken) {
		if !n.fits(taken.ID, taken.Tool) {
			continue
		}
		if n == "" || string(n) == taken.ID || taken.Status() == tools.Open {
			return taken.Call, nil
		}
		ended = cmp.Or(ended, taken.Call)
	}
	switch {
	case ended != nil:
		return ended, nil
	case n == "":
		return nil, errors.New(`no call has been taken yet. Add "take" before this step.`)
	}
	return n.takeNext(ctx, b, nil)
}

// aboutCall is the option that says which call a step is about.
type aboutCall struct {
	Call callName `opt:"call,nonempty" doc:"The call's id, or its tool's name. The default is the last call taken."`
}

func (o aboutCall) Plan(s *engine.Survey) { o.Call.plan(s) }

type takeOptions struct {
	Call  callName       `opt:"call,short,nonempty" doc:"The call's id, or its tool's name. The default is the next call."`
	Input map[string]any `opt:"input" doc:"Arguments that the call must have. Texts and numbers must be equal; a list or map may have more."`
	As    string         `opt:"as,defines" doc:"A name for the call, as in ${{ name.input.command }}. It has id, tool and input."`
}

func (o takeOptions) Plan(s *engine.Survey) { o.Call.plan(s) }

var take = engine.Define(engine.Spec{
	Name:    "take",
	Summary: `Waits for a call of a controlled tool, one listed under "tools". Each call must then get a result.`,
	Example: "take: {call: shell, input: {command: make}}",
	Traits:  engine.UsesServer,
}, func(ctx context.Context, b *engine.Branch, o takeOptions) error {
	call, err := o.Call.takeNext(ctx, b, o.Input)
	if err == nil {
		b.Bind(o.As, map[string]any{"id": call.ID, "tool": call.Tool, "input": call.Input})
	}
	return err
})

type progressOptions struct {
	Output   string         `opt:"output,short" doc:"All the output so far."`
	Metadata map[string]any `opt:"metadata" doc:"Details for OpenCode's display of the call. Not for a shell command."`
	aboutCall
}

var progress = engine.Define(engine.Spec{
	Name:    "progress",
	Summary: "Replaces the output that a running call shows.",
	Example: "progress: compiling 3 of 7",
	Traits:  engine.UsesServer,
}, func(ctx context.Context, b *engine.Branch, o progressOptions) error {
	call, err := o.Call.find(ctx, b)
	if err == nil {
		err = call.Update(tools.Update{Status: tools.Open, Output: o.Output, Metadata: o.Metadata})
	}
	if err != nil || call.Tool != "shell" {
		return err
	}
	return b.AwaitShellOutput(ctx, o.Output)
})

type succeedOptions struct {
	scenario.ToolResult
	aboutCall
}

var succeed = engine.Define(engine.Spec{
	Name:    "succeed",
	Summary: "Ends a call with its result. A command that exits with 1 has still run, so it succeeds too.",
	Example: "succeed: {output: 2 tests failed, exit: 1}",
	Traits:  engine.UsesServer,
}, func(ctx context.Context, b *engine.Branch, o succeedOptions) error {
	call, err := o.Call.find(ctx, b)
	if err != nil {
		return err
	}
	tool, _ := b.Tools.Tool(call.Tool)
	update, err := engine.Success(tool, o.ToolResult)
	if err != nil {
		return err
	}
	return call.Update(update)
})

type failOptions struct {
	Message string `opt:"message,short,required,nonempty" doc:"What went wrong."`
	aboutCall
}

var fail = engine.Define(engine.Spec{
	Name:    "fail",
	Summary: "Ends a call with an error: the tool itself broke. The scenario goes on.",
	Example: "fail: The disk is full",
	Traits:  engine.UsesServer,
}, func(ctx context.Context, b *engine.Branch, o failOptions) error {
	call, err := o.Call.find(ctx, b)
	if err != nil {
		return err
	}
	return call.Update(tools.Update{Status: tools.Failed, Output: o.Message})
})

type cancelOptions struct {
	Call callName `opt:"call,short,nonempty" doc:"The call's id, or its tool's name. The default is the last call taken."`
	Hold string   `opt:"hold,nonempty" doc:"The hold at which a reply stands, instead of a call."`
}

func (o cancelOptions) Validate() error {
	if o.Call != "" && o.Hold != "" {
		return errors.New("give a call or a hold, not both")
	}
	return nil
}

func (o cancelOptions) Plan(s *engine.Survey) {
	if o.Call.plan(s); o.Hold != "" {
		wantHold(s, o.Hold)
	}
}

var waitForCancel = engine.Define(engine.Spec{
	Name:    "waitForCancel",
	Summary: "Waits until OpenCode has interrupted a call, or a reply that stands at a hold.",
	Example: "waitForCancel: {hold: halfway}",
}, func(ctx context.Context, b *engine.Branch, o cancelOptions) error {
	if o.Hold != "" {
		return b.Await(ctx, func() error {
			if b.Model.TakeCancelled(o.Hold) {
				return nil
			}
			return engine.NotYetf("no reply was interrupted at the hold %q.", o.Hold)
		})
	}
	call, err := o.Call.find(ctx, b)
	if err != nil {
		return err
	}
	return b.Await(ctx, func() error {
		switch status := call.Status(); status {
		case tools.Cancelled:
			return nil
		case tools.Open:
			return engine.NotYetf("OpenCode has not interrupted the call of %s.", call.Tool)
		default:
			return fmt.Errorf("the call of %s has already %s, so it cannot be interrupted.", call.Tool, status)
		}
	})
})

type attachOptions struct {
	Tools []scenario.Tool `opt:"tools,short,required" doc:"The whole new set, written as at the top of the file. [] removes them all."`
}

func (o attachOptions) Plan(s *engine.Survey) { s.Tools(o.Tools, false) }

var attach = engine.Define(engine.Spec{
	Name:    "attach",
	Summary: "Replaces the set of added tools while OpenCode runs. Controlled built-in tools stay.",
	Example: "attach:\n  - {name: lookup, description: Finds a value}",
	Traits:  engine.UsesV2,
}, func(ctx context.Context, b *engine.Branch, o attachOptions) error {
	set, err := b.Toolset(o.Tools)
	if err != nil {
		return err
	}
	version := b.Tools.Attach(set)
	if _, err := b.API(); err != nil {
		return nil //nolint:nilerr // A server that starts later asks for the set by itself.
	}
	return b.Await(ctx, func() error {
		if b.Tools.Applied() < version {
			return engine.NotYetf("OpenCode has not taken the new tools.")
		}
		return nil
	})
})
