package opencode

import (
	"net/http"
	"strconv"

	"drive/engine/model"
)

// v2 is OpenCode 2, whose names scenarios use.
type v2 struct{ model.Plain }

func (v2) Major() int { return 2 }

func (v2) Abilities() Abilities {
	return Abilities{Socket: true, Attach: true, Jobs: true, Forget: true, ShowsConnection: true, service: true}
}

func (v2) Builtins() []string {
	return []string{"edit", "execute", "glob", "grep", "patch", "question", "read", "shell", "skill", "subagent", "todowrite", "webfetch", "websearch", "write"}
}

// QuickRetry is empty because the plugin shortens the delay itself.
func (v2) QuickRetry() map[string]string { return nil }

func (v2) Identify(r *model.Request, id string, header http.Header) { identify(r, id, header) }

func (v2) layout() layout {
	return layout{
		sourceFolder: "packages/cli", sourceName: "@opencode/cli",
		tuiFile: "cli.json", permissionKey: "permissions", plugin: "plugin/v2.js", pluginKey: "plugins",
		pluginFile: "!drive.js", // It must be first, so that no other plugin's hook sees a tool's double.
		switches:   map[string]object{"todowrite": {"experimental": object{"todo": true}}},
	}
}

// serveArgs has --stdio, with which the server and its shells end when its input closes.
func (v2) serveArgs(port int) []string {
	return []string{"serve", "--stdio", "--hostname", "127.0.0.1", "--port", strconv.Itoa(port), "--print-logs"}
}

func (v2) tuiArgs(url, _ string) []string { return []string{"--server", url, "--print-logs"} }

func (v2) defaults(modelURL string) (config, tui object) {
	config = object{
		"model":       providerID + "/" + modelID,
		"snapshots":   false,
		"agents":      object{"title": object{"model": providerID + "/" + titleModel}},
		"permissions": []any{object{"action": "*", "resource": "*", "effect": "allow"}},
		"providers": object{providerID: object{
			"name":     "Drive",
			"package":  "@opencode/ai/providers/openai/chat",
			"settings": object{"baseURL": modelURL, "apiKey": "drive"},
			"models": object{
				titleModel: object{"name": "Title"},
				modelID: object{"name": modelName, "limit": modelLimit(),
					"capabilities": object{"tools": true, "input": []any{"text", "image"}, "output": []any{"text"}}},
			},
		}},
	}
	return config, object{"animations": false, "session": object{"tps": false}}
}

// permit appends, since the last rule that matches decides.
func (v2) permit(config object, rules []Permission) {
	list, _ := config["permissions"].([]any)
	for _, rule := range rules {
		list = append(list, object{"action": rule.Action(), "resource": "*", "effect": rule.Effect})
	}
	config["permissions"] = list
}

func (v2) api(c *Client) API { return apiV2{c} }
