package engine

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"mime"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"drive/engine/opencode"
	"drive/engine/tools"
	"drive/scenario"
)

var builtins = opencode.AllBuiltins()

func isBuiltin(name string) bool { return slices.Contains(builtins, name) }

// ToolName is the one name under which drive knows a tool.
func ToolName(name string) string { return opencode.ToolName(name) }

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
