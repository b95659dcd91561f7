package engine

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"mime"
	"os"
	"path/filepath"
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

var builtins = opencode.AllBuiltins()

func isBuiltin(name string) bool { return slices.Contains(builtins, name) }

// ToolName is the one name under which drive knows a tool: "bash" is "shell".
func ToolName(name string) string {
	if name == "bash" {
		return "shell"
	}
	return name
}

var validToolName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

func (s *Survey) checkHeader() {
	header := s.plan.Header
	if header.Launch != "manual" {
		s.Declare(TUIName, FirstTUI)
	}
	s.Tools(header.Tools, true)
	known := append(slices.Clone(builtins), "*", "external_directory")
	for _, tool := range header.Tools {
		known = append(known, tool.Name)
	}
	for name := range header.Permissions {
		if !slices.Contains(known, ToolName(name)) {
			s.refuseAt(s.plan.KeyPos("permissions", name), "there is no tool called %q.%s", name,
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
		case name == opencode.Uncontrollable:
			s.refuseAt(tool.Pos, `%q cannot be controlled: OpenCode always runs the real one. Remove it here. To keep it from running, set "permissions: {%[1]s: deny}".`, name)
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
	known := slices.Clone(builtins)
	for _, tool := range s.plan.Header.Tools {
		known = append(known, tool.Name)
	}
	for _, name := range names {
		if hint := scenario.Suggest(name, known); hint != "" && !slices.Contains(known, ToolName(name)) && !s.HasTool(name) {
			s.Refuse("there is no tool called %q.%s", name, hint)
		}
	}
}

// permissions puts "*" first, so that the rule for one tool wins over it.
func permissions(header scenario.Header) []opencode.Permission {
	var rules []opencode.Permission
	for _, name := range slices.Sorted(maps.Keys(header.Permissions)) {
		rules = append(rules, opencode.Permission{Tool: ToolName(name), Effect: header.Permissions[name]})
	}
	return rules
}

// Toolset is a scenario's tools as the bridge takes them.
func (r *Run) Toolset(list []scenario.Tool) ([]tools.Tool, error) {
	set := make([]tools.Tool, len(list))
	for i, tool := range list {
		name := ToolName(tool.Name)
		set[i] = tools.Tool{Name: name, Builtin: isBuiltin(name), Description: cmp.Or(tool.Description, name), InputSchema: tool.InputSchema, OutputSchema: tool.OutputSchema}
		if tool.Run != "" {
			set[i].Answer = r.answerByCommand(set[i], tool.Run)
		}
		if tool.Result == nil {
			continue
		}
		update, err := Success(set[i], *tool.Result)
		if err != nil {
			return nil, tool.Pos.Problemf("%v", err)
		}
		set[i].Answer = func(context.Context, *tools.Call) tools.Update { return update }
	}
	return set, nil
}

func checkResult(tool tools.Tool, result scenario.ToolResult) error {
	switch {
	case result.Exit != nil && tool.Name != "shell":
		return fmt.Errorf(`only a shell command has an exit code, and this is %s. To make it go wrong, use "fail".`, tool.Name)
	case tool.Name == "shell" && (result.Structured != nil || result.Content != nil):
		return errors.New(`a shell command gives only "output" and "exit". Remove "structured" and "content".`)
	case tool.OutputSchema != nil && result.Structured == nil:
		return fmt.Errorf(`%s has an outputSchema, so its result needs "structured".`, tool.Name)
	}
	return nil
}

// Success is the update that ends a call of the tool with that result.
func Success(tool tools.Tool, result scenario.ToolResult) (tools.Update, error) {
	update := tools.Update{Status: tools.Succeeded, Output: result.Output, Structured: result.Structured, Exit: *cmp.Or(result.Exit, new(0))}
	if err := checkResult(tool, result); err != nil {
		return update, err
	}
	for _, content := range result.Content {
		if content.File == "" {
			update.Content = append(update.Content, tools.Content{Type: "text", Text: content.Text})
			continue
		}
		path := string(content.File)
		data, err := os.ReadFile(path)
		if err != nil {
			return update, err
		}
		kind, _, _ := strings.Cut(cmp.Or(content.Mime, mime.TypeByExtension(filepath.Ext(path)), "application/octet-stream"), ";")
		update.Content = append(update.Content, tools.Content{
			Type: "file", Mime: kind, Name: filepath.Base(path), URI: "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data),
		})
	}
	return update, nil
}
