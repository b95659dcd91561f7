package opencode

import (
	"net/http"
	"slices"

	"drive/engine/model"
)

// Line is one major version of OpenCode.
type Line interface {
	model.Dialect
	Major() int
	Abilities() Abilities
	// Builtins are the tools that it comes with, by their names in scenarios.
	Builtins() []string
	// QuickRetry are the HTTP headers that make it retry a failed request at once.
	QuickRetry() map[string]string

	layout() layout
	serveArgs(port int) []string
	tuiArgs(url, dir string) []string
	defaults(modelURL string) (config, tui map[string]any)
	// permit makes rules win over the permissions in a config.
	permit(config map[string]any, rules []Permission)
	api(*Client) API
}

// Abilities are what not every line has.
type Abilities struct {
	// Socket is the TUI's semantic socket.
	Socket bool
	// Attach is taking new tools while it runs.
	Attach bool
	// Jobs is running commands and subagents in the background.
	Jobs bool
	// Forget is Client.Forget, without which a server serves one scenario only.
	Forget bool
	// ShowsConnection is a TUI that says when it has lost its server.
	// Another is connected while it has its one stream of events.
	ShowsConnection bool
	// service is the background server that the user's TUIs share.
	service bool
}

// layout is where a line keeps things.
type layout struct {
	// sourceFolder is where a checkout has the program, and sourceName what its package.json calls that.
	sourceFolder, sourceName string
	// tuiFile is the name of the TUI's settings; permissionKey is that of the permissions in a config.
	tuiFile, permissionKey string
	// plugin is drive's, and pluginKey the key of the plugins in a config.
	plugin, pluginKey string
	// pluginFile is its name among the home's plugins, which are loaded in the order of their names.
	pluginFile string
	// unattended are the settings with which a turn goes on after a refusal.
	unattended object
	// switches are the settings without which it does not offer a built-in tool.
	switches map[string]object
	// homeFiles are written into a sandbox's home unless the scenario brings its own.
	homeFiles map[string]string
}

var lines = map[string]Line{"1": v1{}, "2": v2{}}

// AllBuiltins are the built-in tools of any line, sorted.
func AllBuiltins() []string {
	all := slices.Concat(v1{}.Builtins(), v2{}.Builtins())
	slices.Sort(all)
	return slices.Compact(all)
}

// ToolName is the one name under which drive knows a tool: "bash" is "shell".
func ToolName(name string) string {
	if name == "bash" {
		return "shell"
	}
	return name
}

// OutsideProject is the permission, beside those of tools, to touch files outside the project.
const OutsideProject = "external_directory"

// Inheritable are the names that OpenCode, or the git that it runs, looks for
// in every folder above a project.
var Inheritable = []string{"opencode.json", "opencode.jsonc", "tui.json", "tui.jsonc", ".opencode", ".claude/skills", ".agents/skills", "AGENTS.md", "CLAUDE.md", ".git"}

// Summary is the least that OpenCode accepts as the result of a compaction.
const Summary = "## Objective\n- Carry on with the conversation."

const (
	providerID = "drive"
	modelID    = "model"
	titleModel = "title"
	modelName  = "Simulated Model"
	// kindHeader is set by drive's plugin.
	kindHeader = "X-Drive-Kind"
)

// identify is the part of model.Dialect that both lines share.
func identify(r *model.Request, id string, header http.Header) {
	r.Session = header.Get("X-Opencode-Session-Id")
	r.Subagent = header.Get("X-Opencode-Parent-Session-Id") != "" || header.Get("X-Parent-Session-Id") != ""
	switch kind := header.Get(kindHeader); {
	case id == titleModel || kind == "title":
		r.Kind = model.Title
	case kind == "compaction":
		r.Kind = model.Compaction
	default:
		r.Kind = model.Turn
	}
}

// object keeps literal JSON short.
type object = map[string]any

func modelLimit() object { return object{"context": 128000, "output": 16000} }
