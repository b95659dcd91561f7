package opencode

import (
	"maps"
	"net/http"
	"strconv"

	"drive/engine/model"
)

// v1 is OpenCode 1.
type v1 struct{}

func (v1) Major() int { return 1 }

func (v1) Abilities() Abilities { return Abilities{} }

func (v1) Builtins() []string {
	return []string{"edit", "glob", "grep", "question", "read", "shell", "skill", "subagent", "todowrite", "webfetch", "write"}
}

func (v1) QuickRetry() map[string]string { return map[string]string{"Retry-After-Ms": "0"} }

func (v1) Identify(r *model.Request, id string, header http.Header) { identify(r, id, header) }

// renaming is what OpenCode 1 calls a tool, and those of its arguments that differ.
type renaming struct {
	tool      string
	arguments map[string]string
}

var v1Names = map[string]renaming{
	"shell":    {"bash", nil},
	"subagent": {"task", map[string]string{"agent": "subagent_type", "sessionID": "task_id"}},
	"read":     {"read", map[string]string{"path": "filePath"}},
	"write":    {"write", map[string]string{"path": "filePath"}},
	"edit":     {"edit", map[string]string{"path": "filePath"}},
	"skill":    {"skill", map[string]string{"id": "name"}},
}

func (v1) NativeCall(tool string, input object) (string, object) {
	names, differs := v1Names[tool]
	if !differs {
		return tool, input
	}
	input = maps.Clone(input)
	for ours, theirs := range names.arguments {
		rename(input, ours, theirs)
	}
	return names.tool, input
}

func (v1) ScenarioCall(tool string, input object) (string, object) {
	for name, names := range v1Names {
		if names.tool != tool {
			continue
		}
		input = maps.Clone(input)
		for ours, theirs := range names.arguments {
			rename(input, theirs, ours)
		}
		return name, input
	}
	return tool, input
}

func rename(input object, from, to string) {
	if value, present := input[from]; present {
		delete(input, from)
		input[to] = value
	}
}

func (v1) layout() layout {
	return layout{
		sourceFolder: "packages/opencode", sourceName: "opencode",
		tuiFile: "tui.json", permissionKey: "permission", plugin: "plugin/v1.js", pluginKey: "plugin", pluginFile: "drive.js",
		unattended: object{"experimental": object{"continue_loop_on_deny": true}},
		homeFiles:  map[string]string{".local/state/opencode/kv.json": `{"animations_enabled":false,"tips_hidden":true}`},
	}
}

func (v1) serveArgs(port int) []string {
	return []string{"serve", "--hostname", "127.0.0.1", "--port", strconv.Itoa(port), "--print-logs"}
}

func (v1) tuiArgs(url, dir string) []string {
	return []string{"attach", url, "--dir", dir, "--print-logs"}
}

func (v1) defaults(modelURL string) (config, tui object) {
	return object{
		"model":             providerID + "/" + modelID,
		"small_model":       providerID + "/" + titleModel,
		"enabled_providers": []any{providerID},
		"share":             "disabled",
		"snapshot":          false,
		"permission":        object{"*": "allow"},
		"provider": object{providerID: object{
			"name":    "Drive",
			"npm":     "@ai-sdk/openai-compatible",
			"options": object{"baseURL": modelURL, "apiKey": "drive"},
			"models": object{
				titleModel: object{"name": "Title"},
				modelID: object{"name": modelName, "tool_call": true, "limit": modelLimit(),
					"modalities": object{"input": []any{"text", "image"}, "output": []any{"text"}}},
			},
		}},
	}, object{}
}

// permit relies on the order of JSON keys: the last that matches decides, and "*" sorts first.
func (line v1) permit(config object, rules []Permission) {
	table, _ := config["permission"].(object)
	if effect, forAll := config["permission"].(string); forAll {
		table = object{"*": effect}
	}
	for _, rule := range rules {
		if table == nil || rule.Tool == "*" {
			table = object{}
		}
		name, _ := line.NativeCall(rule.Action(), nil)
		table[name] = rule.Effect
	}
	config["permission"] = table
}

func (v1) api(c *Client) API { return apiV1{c} }
