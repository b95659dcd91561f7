package steps

import (
	"context"
	"fmt"

	"drive/engine"
	"drive/engine/opencode"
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
			hint = fmt.Sprintf("\nThe tool call at line %d did nothing. OpenCode says: %s", pos.Line, b.Quote(call.Output)) + howToOffer(b, call)
		}
	}
	return hint
}

// howToOffer is a line for a message about a call of a tool that OpenCode withholds, or "".
func howToOffer(b *engine.Branch, call opencode.ToolCall) string {
	if _, controlled := b.Tools.Tool(call.Tool); controlled || !call.Withheld() {
		return ""
	}
	return fmt.Sprintf("\n"+`To offer this tool, list it at the top of the file: "tools: [{name: %s, result: Done}]".`, call.Tool)
}
