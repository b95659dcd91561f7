package steps

import (
	"context"
	"fmt"

	"drive/engine"
	"drive/scenario"
)

// lastMisuse is a line for the message of a step that waited in vain, or "". It names the last scripted
// call that did nothing because of a wrong name or input, which the scripted model answers all the same.
func lastMisuse(b *engine.Branch) (hint string) {
	client, err := b.API()
	if err != nil {
		return ""
	}
	ctx, cancel := b.Limit(context.Background()) // The step's own time is up.
	defer cancel()
	conversations, _ := client.Conversations(ctx) // It is only a hint.
	for _, call := range toolCalls(conversations) {
		pos, scripted := b.Model.Origin(call.ID).(scenario.Pos)
		if _, controlled := b.Tools.Tool(call.Tool); scripted && (call.Refused() || call.Missed() && !controlled) {
			hint = fmt.Sprintf("\nThe tool call at line %d did nothing. OpenCode says: %s", pos.Line, b.Quote(call.Output))
		}
	}
	return hint
}
