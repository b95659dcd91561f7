package steps

import (
	"context"
	"errors"
	"fmt"

	"drive/engine"
	"drive/engine/opencode"
	"drive/scenario"
)

// misuse is a scripted call that did nothing, because of a wrong name or input.
// The scripted model answers "Done." all the same, so nothing else would tell.
type misuse struct {
	opencode.ToolCall
	key checkedCall
	pos scenario.Pos
}

// misuses lists them. Without a server there is no record, and so none.
func misuses(b *engine.Branch) ([]misuse, error) {
	client, err := b.API()
	if err != nil {
		return nil, nil //nolint:nilerr // A program, or a server that the scenario stopped.
	}
	// It is asked once a step's time is up, and after the last step.
	ctx, cancel := b.Limit(context.Background())
	defer cancel()
	conversations, err := client.Conversations(ctx)
	var all []misuse
	for key, call := range toolCalls(conversations) {
		pos, scripted := b.Model.Origin(call.ID).(scenario.Pos)
		if _, controlled := b.Tools.Tool(call.Tool); scripted && (call.Refused() || call.Missed() && !controlled) {
			all = append(all, misuse{call, key, pos})
		}
	}
	return all, err
}

// misuseCheck is claimed by the first reply that has a tool call.
type misuseCheck struct{}

// forbidMisuse has the scenario fail, at its end, for each misuse that no expectTool step has had.
func forbidMisuse(b *engine.Branch) {
	if !b.Plan.UsesOpenCode() || !b.Claim(misuseCheck{}) {
		return
	}
	b.AtEnd(func() error {
		all, err := misuses(b)
		if err != nil {
			return err
		}
		var problems []error
		for _, m := range all {
			if b.Claim(m.key) {
				problems = append(problems, m.pos.Problemf("this tool call did nothing. OpenCode says: %s\n"+
					`Correct its name or input. If it is meant to go wrong, add "expectTool: {call: %s, status: %s}".`, b.Quote(m.Output), m.Tool, m.Status))
			}
		}
		return errors.Join(problems...)
	})
}

// lastMisuse is a line for the message of a step that waited in vain, or "".
func lastMisuse(b *engine.Branch) string {
	if !b.Plan.UsesOpenCode() {
		return ""
	}
	all, _ := misuses(b) // It is only a hint.
	if len(all) == 0 {
		return ""
	}
	m := all[len(all)-1]
	return fmt.Sprintf("\nThe tool call at line %d did nothing. OpenCode says: %s", m.pos.Line, b.Quote(m.Output))
}
