package engine

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"drive/engine/opencode"
	"drive/engine/tools"
	"drive/scenario"
)

// The kinds of name that more than one family of steps declares or wants.
const (
	// CallName is a controlled tool, or the id of a call.
	CallName = "controlled tool or call id"
	// TUIName is a TUI. FirstTUI is the one that opens by itself.
	TUIName  = "TUI"
	FirstTUI = "main"
)

var validToolName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

func (s *Survey) checkHeader() {
	header := s.plan.Header
	if header.Launch != "manual" {
		s.Declare(TUIName, FirstTUI)
	}
	s.Tools(header.Tools, true)
	known := slices.Concat(builtins, []string{"*", opencode.OutsideProject}, header.ToolNames())
	byAction := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(header.Permissions)) {
		pos, action := s.plan.KeyPos("permissions", name), opencode.Permission{Tool: ToolName(name)}.Action()
		if other, shared := byAction[action]; shared && header.Permissions[other] != header.Permissions[name] {
			s.refuseAt(pos, "OpenCode has one permission for both %q and %q, so they cannot differ. Remove one of them.", other, name)
		}
		if byAction[action] = name; !slices.Contains(known, ToolName(name)) {
			s.refuseAt(pos, "there is no tool called %q.%s", name,
				cmp.Or(scenario.Suggest(name, known), " The tools are: "+strings.Join(builtins, ", ")+`, and those under "tools".`))
		}
	}
}

// Tools checks and declares a list of controlled tools.
func (s *Survey) Tools(list []scenario.Tool, mayBeBuiltin bool) {
	seen := map[string]bool{}
	for _, tool := range list {
		name := ToolName(tool.Name)
		described := tool.Description != "" || tool.InputSchema != nil || tool.OutputSchema != nil
		switch {
		case seen[name]:
			s.refuseAt(tool.Pos, "the tool %q is listed twice. Remove one.", name)
		case isBuiltin(name) && !mayBeBuiltin:
			s.refuseAt(tool.Pos, `%q is a built-in tool, and only added tools can be attached. List it under "tools" at the top of the file.`, name)
		case isBuiltin(name) && described:
			s.refuseAt(tool.Pos, "%q is a built-in tool, which keeps its own description and schemas. Remove them, or choose another name.", name)
		case !validToolName.MatchString(name):
			s.refuseAt(tool.Pos, "%q cannot be a tool's name. Start with a letter, and use only letters, digits, _ and -.", name)
		case !isBuiltin(name) && !described && tool.Result == nil && tool.Run == "":
			s.refuseAt(tool.Pos, "there is no built-in tool called %q.%s To add a new tool, describe it: {name: %s, description: What it does}", name, scenario.Suggest(name, builtins), name)
		case tool.Result != nil:
			if err := checkResult(tools.Tool{Name: name, OutputSchema: tool.OutputSchema}, *tool.Result); err != nil {
				s.refuseAt(tool.Pos, "%v", err)
			}
		}
		seen[name] = true
		s.Declare(CallName, name)
	}
}

// HasTool reports whether the header, or a step so far, has a controlled tool of that name.
func (s *Survey) HasTool(name string) bool {
	_, declared := s.names[CallName+" "+ToolName(name)]
	return declared
}

// Offered refuses a slip in the name of a tool for an agent. Any other name may be a plugin's or an MCP server's.
func (s *Survey) Offered(names []string) {
	known := slices.Concat(builtins, s.plan.Header.ToolNames())
	for _, name := range names {
		if hint := scenario.Suggest(name, known); hint != "" && !slices.Contains(known, ToolName(name)) && !s.HasTool(name) {
			s.Refuse("there is no tool called %q.%s", name, hint)
		}
	}
}
