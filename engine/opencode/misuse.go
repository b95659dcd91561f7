package opencode

import "regexp"

var (
	refusedCall = regexp.MustCompile(`^(Invalid arguments for tool "|No tool named "|The \S+ tool was called with invalid arguments)`)
	missedCall  = regexp.MustCompile(`^(Could not find oldString|Found \w+ matches for oldString|File not found: |File .* not found|Unable to load skill |Skill ".*" not found|Unknown agent)`)
)

// Refused reports whether the call reached no tool: there is none of that name, or it takes other input.
// OpenCode 1 turns the former into a successful call of its tool "invalid".
func (c ToolCall) Refused() bool {
	return c.Tool == "invalid" || c.Status == "failed" && refusedCall.MatchString(c.Output)
}

// Missed reports whether a built-in tool did not find the file, text, skill or agent that the call names.
func (c ToolCall) Missed() bool { return c.Status == "failed" && missedCall.MatchString(c.Output) }
