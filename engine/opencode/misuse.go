package opencode

import (
	"regexp"
	"strings"
)

var (
	refusedCall = regexp.MustCompile(`^(Invalid arguments for tool "|No tool named "|Tool is not available for this request|Model tried to call unavailable tool|Invalid input for tool |The \S+ tool was called with invalid arguments)`)
	missedCall  = regexp.MustCompile(`^(Could not find oldString|Found \w+ matches for oldString|File not found: |File .* not found|Unable to load skill |Skill ".*" not found|Unknown agent)`)
)

// AsMade is the call under the name that the model gave. OpenCode 1 turns one
// that reaches no tool into a successful call of its tool "invalid".
func (c ToolCall) AsMade() ToolCall {
	name, named := c.Input["tool"].(string)
	reason, explained := c.Input["error"].(string)
	if c.Tool != "invalid" || !named || !explained {
		return c
	}
	name, _ = v1{}.ScenarioCall(name, nil)
	return ToolCall{ID: c.ID, Tool: name, Status: "failed", Output: reason}
}

// Refused reports whether the call, as made, reached no tool: there is none of that name, or it takes other input.
func (c ToolCall) Refused() bool { return c.Status == "failed" && refusedCall.MatchString(c.Output) }

// Withheld reports whether the call is of a tool that OpenCode 2 offers to the scripted model only if it is controlled.
func (c ToolCall) Withheld() bool {
	return c.Tool == "patch" && strings.HasPrefix(c.Output, "Tool is not available") || c.Tool == "todowrite" && strings.HasPrefix(c.Output, "No tool named")
}

// Missed reports whether a built-in tool did not find the file, text, skill or agent that the call names.
func (c ToolCall) Missed() bool { return c.Status == "failed" && missedCall.MatchString(c.Output) }
