package opencode

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"drive/engine/sandbox"
)

//go:embed plugin
var plugins embed.FS

const (
	configDir  = ".config/opencode"
	bridgeFile = "bridge.json"
)

// Permission is the effect (allow, ask or deny) for a tool, or for "*".
type Permission struct{ Tool, Effect string }

// Action is the permission that the tool asks for.
func (p Permission) Action() string {
	if p.Tool == "write" || p.Tool == "patch" {
		return "edit"
	}
	return p.Tool
}

// Settings are what a scenario asks of a sandboxed OpenCode.
type Settings struct {
	// ModelURL and BridgeURL are where drive listens.
	ModelURL, BridgeURL string
	Config, TUI         map[string]any
	// Permissions are applied in order, so "*" must come first.
	Permissions []Permission
	// Controlled are the tools that the scenario controls, which must be on offer.
	Controlled []string
	// RealRetries keeps OpenCode's own delay before it retries a model request.
	RealRetries bool
	// Unattended is for a scenario without a TUI, whose agents behave as they do in a workflow.
	Unattended bool
}

// Env is what OpenCode needs, beside a sandbox's environment, to keep to itself.
func Env(box *sandbox.Sandbox, password string, fileDatabase bool) []string {
	database := ":memory:"
	if fileDatabase {
		database = filepath.Join(box.Private, "opencode.db")
	}
	return []string{
		"OPENCODE_SERVER_PASSWORD=" + password,
		DatabaseEnv(database),
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_FREE_MODELS=1",
		"OPENCODE_DISABLE_LSP_DOWNLOAD=1",
		// Bun's last tier of optimising costs more than it saves in a life of a minute.
		"BUN_JSC_useFTLJIT=0",
		"DRIVE_BRIDGE=" + filepath.Join(box.Private, bridgeFile),
	}
}

// Configure writes the settings and drive's plugin into a sandbox whose
// fixtures are laid, and returns what the screen of such an OpenCode looks like.
//
// Everything goes into the home folder, where OpenCode ranks it below the
// project's own files. Those lose only the keys that the scenario sets.
func (i *Install) Configure(box *sandbox.Sandbox, s Settings) (*Look, error) {
	home, project, layout := sandbox.Folder(box.Home), sandbox.Folder(box.Project), i.Line.layout()
	config, tui := i.Line.defaults(s.ModelURL)
	for _, tool := range s.Controlled {
		merge(config, layout.switches[tool])
	}
	s.Config, s.TUI = anchorPlugins(s.Config, box.Project), anchorPlugins(s.TUI, box.Project)

	if err := errors.Join(absorb(config, home, "opencode.json"), absorb(tui, home, layout.tuiFile)); err != nil {
		return nil, err
	}
	if s.Unattended {
		merge(config, layout.unattended)
	}
	merge(config, s.Config)
	merge(tui, s.TUI)
	if len(s.Permissions) > 0 {
		i.Line.permit(config, s.Permissions)
	}
	effective := object{}
	merge(effective, config)
	err := errors.Join(
		editProjectFiles(project, "opencode.json", func(own object) {
			yield(own, s.Config)
			if _, has := own[layout.permissionKey]; has && len(s.Permissions) > 0 {
				i.Line.permit(own, s.Permissions)
			}
			merge(effective, own)
		}),
		editProjectFiles(project, layout.tuiFile, func(own object) { yield(own, s.TUI) }),
		writeJSON(home, path.Join(configDir, "opencode.json"), config),
		writeJSON(home, path.Join(configDir, layout.tuiFile), tui),
		writeJSON(sandbox.Folder(box.Private), bridgeFile, object{"url": s.BridgeURL, "realRetries": s.RealRetries, "folder": box.Private}),
		home.Write(i.PluginPath(), pluginSource(layout.plugin)),
	)
	for name, content := range layout.homeFiles {
		if !home.Has(name) {
			err = errors.Join(err, home.Write(name, []byte(content)))
		}
	}
	return newLook(i.Version, effective), err
}

// PluginPath is where Configure puts drive's plugin, from the home folder.
func (i *Install) PluginPath() string {
	return path.Join(configDir, "plugins", i.Line.layout().pluginFile)
}

func pluginSource(name string) []byte {
	shared, _ := plugins.ReadFile("plugin/bridge.js")
	own, _ := plugins.ReadFile(name)
	return slices.Concat(shared, []byte("\n"), own)
}

// absorb merges the home fixture's own file of that name into settings, and empties its .jsonc twin.
func absorb(settings object, home sandbox.Folder, name string) error {
	for _, file := range []string{path.Join(configDir, name), path.Join(configDir, name+"c")} {
		own, err := readJSONC(home, file)
		if own != nil {
			merge(settings, own)
			err = home.Write(file, []byte("{}"))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// editProjectFiles rewrites those of the project's files of that name that edit changes.
func editProjectFiles(project sandbox.Folder, name string, edit func(object)) error {
	for _, file := range []string{name, name + "c", ".opencode/" + name, ".opencode/" + name + "c"} {
		own, err := readJSONC(project, file)
		if own != nil {
			before, _ := json.Marshal(own)
			edit(own)
			if after, _ := json.Marshal(own); !bytes.Equal(before, after) {
				err = writeJSON(project, file, own)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readJSONC gives nil for a file that is not there.
func readJSONC(folder sandbox.Folder, name string) (object, error) {
	data, err := folder.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("the scenario's %s cannot be read: %w", name, err)
	}
	settings, err := parseJSONC(data)
	if err != nil {
		return nil, fmt.Errorf("the scenario's %s is not valid JSON, so OpenCode could not load it: %s", name, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return settings, nil
}

func parseJSONC(data []byte) (settings object, err error) {
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		data, err = hujson.Standardize(append(data, '\n'))
	}
	if err == nil {
		err = json.Unmarshal(data, &settings)
	}
	return settings, err
}

func writeJSON(folder sandbox.Folder, name string, value object) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return folder.Lay(name, append(data, '\n'))
}

// DatabaseEnv has OpenCode keep its sessions in a file. A relative path starts from its data folder.
func DatabaseEnv(path string) string { return "OPENCODE_DB=" + path }
