package steps

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"strings"

	"drive/engine"
	"drive/engine/opencode"
)

type expectToolOptions struct {
	Call     callName `opt:"call,short,nonempty" doc:"The call's id, or a tool's name for its oldest call not checked yet. The default is the last call taken, or else the oldest not checked yet."`
	Status   string   `opt:"status" enum:"succeeded,failed" doc:"How it must have ended. With neither this nor contains, it must have succeeded."`
	Contains []string `opt:"contains,nonempty" doc:"Text that its result or error must contain."`
}

// checkedCall is a call that an expectTool step has had.
type checkedCall struct {
	session        string
	message, index int
}

// toolCalls goes through all the calls of the conversations, each with its key.
func toolCalls(conversations []opencode.Conversation) iter.Seq2[checkedCall, opencode.ToolCall] {
	return func(yield func(checkedCall, opencode.ToolCall) bool) {
		for _, conversation := range conversations {
			for m, message := range conversation.Messages {
				for i, call := range message.ToolCalls {
					if !yield(checkedCall{conversation.ID, m, i}, call.AsMade()) {
						return
					}
				}
			}
		}
	}
}

var expectTool = engine.Define(engine.Spec{
	Name:    "expectTool",
	Summary: "Waits until a call of any tool, a real one too, has ended, and checks its outcome.",
	Example: "expectTool: {call: read, status: failed, contains: not found}",
	Traits:  engine.UsesServer,
}, func(ctx context.Context, b *engine.Branch, o expectToolOptions) error {
	if o.Call == "" && len(b.Taken) > 0 {
		o.Call = callName(b.Taken[len(b.Taken)-1].ID)
	}
	var mine checkedCall
	return b.Poll(ctx, func() error {
		conversations, err := conversations(ctx, b)
		if err != nil {
			return err
		}
		var made []string
		for key, call := range toolCalls(conversations) {
			made = append(made, call.Tool)
			if key == mine || mine.session == "" && o.Call.fits(call.ID, call.Tool) && (b.Claim(key) || string(o.Call) == call.ID) {
				mine = key
				return o.check(b, call)
			}
		}
		return engine.NotYetf("there is no such call, or earlier steps have checked each one.\nThe calls so far: %s", cmp.Or(strings.Join(made, ", "), "none"))
	})
})

func (o expectToolOptions) check(b *engine.Branch, call opencode.ToolCall) error {
	if call.Status == "running" {
		return engine.NotYetf("the call of %s has not ended.", call.Tool)
	}
	if o.Status == "" && o.Contains == nil {
		o.Status = "succeeded"
	}
	details := "\nIts result: " + b.Quote(call.Output) + howToOffer(b, call)
	if call.Input != nil {
		details = "\nIts input:  " + b.Clip(asText(call.Input)) + details
	}
	if o.Status != "" && o.Status != call.Status {
		return fmt.Errorf("the call of %s %s, and should have %s.%s", call.Tool, call.Status, o.Status, details)
	}
	for _, text := range o.Contains {
		if !strings.Contains(call.Output, text) {
			return fmt.Errorf("the result of %s does not contain %s.%s", call.Tool, b.Quote(text), details)
		}
	}
	return nil
}
