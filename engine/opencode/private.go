package opencode

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"drive/engine/proc"
	"drive/engine/sandbox"
)

// PrivateOptions say where and how a server on the user's own settings runs.
type PrivateOptions struct {
	// Dir is the project, and Config a file of settings beside the user's. Both are absolute; Config may be empty.
	Dir, Config string
	// Env is added to the caller's environment, and wins over it.
	Env []string
	// BridgeURL, if set, is where drive's plugin finds the tools to add. The plugin is written into Scratch.
	BridgeURL string
	Scratch   sandbox.Folder
	// Fenced keeps the file tools inside Dir, with a plugin that is written into Scratch.
	Fenced bool
	// unloaded leaves Dir unloaded, so that no plugin or MCP server starts for it.
	unloaded bool
}

func (o PrivateOptions) getenv(name string) string {
	for _, entry := range slices.Backward(o.Env) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return os.Getenv(name)
}

// Private is a server with the user's settings, credentials and sessions, and so with a real model.
// Only drive can reach it: it listens on loopback, with a password of its own.
type Private struct {
	*Server
	Client   *Client
	Password string

	mark proc.Mark
}

// ServePrivate starts such a server, and waits until it has loaded the project. What drive
// adds to the settings goes in by the environment, so none of the user's files is written.
func (i *Install) ServePrivate(ctx context.Context, o PrivateOptions) (*Private, error) {
	p := &Private{Password: rand.Text(), mark: proc.NewMark()}
	added, err := i.privateEnv(o, p.Password)
	if err != nil {
		return nil, err
	}
	if p.Server, err = i.Serve(o.Dir, slices.Concat(os.Environ(), o.Env, added, []string{string(p.mark)})); err != nil {
		return nil, err
	}
	p.Client = i.Client(p.Server, p.Password, o.Dir)
	if err = p.awaitHealth(ctx, !o.unloaded); err == nil && o.BridgeURL != "" {
		err = p.checkPlugin(ctx, o.Scratch)
	}
	if err == nil && o.Fenced {
		err = p.checkFence(o.Scratch)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Private) awaitHealth(ctx context.Context, load bool) error {
	err := p.Listening(ctx)
	if err == nil && load {
		_, err = p.Client.Agents(ctx)
	}
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("OpenCode's server has not started: %w\nThe last that it printed:\n%s", context.Cause(ctx), p.Log.LastLines(15))
	}
	return err
}

// checkPlugin is only about drive's. What else fails to load does so whenever the user starts OpenCode.
func (p *Private) checkPlugin(ctx context.Context, scratch sandbox.Folder) error {
	problems, err := p.Client.LoadProblems(ctx, p.Log)
	for _, problem := range problems {
		if strings.Contains(problem, string(scratch)) {
			return fmt.Errorf("the added tools are not there, because OpenCode could not load %s", problem)
		}
	}
	return err
}

func (i *Install) privateEnv(o PrivateOptions, password string) ([]string, error) {
	env := []string{"OPENCODE_PASSWORD=" + password, "OPENCODE_SERVER_PASSWORD=" + password, "OPENCODE_SERVER_USERNAME=opencode", "OPENCODE_DISABLE_AUTOUPDATE=1"}
	if o.Config != "" {
		// OpenCode would pass over a file that it cannot read, and might use another model than was meant.
		data, err := os.ReadFile(o.Config)
		if err == nil {
			_, err = parseJSONC(data)
		}
		if err != nil {
			return nil, fmt.Errorf("the settings in %s cannot be read as JSON: %s", o.Config, strings.TrimPrefix(err.Error(), "hujson: "))
		}
		env = append(env, "OPENCODE_CONFIG="+o.Config)
	}
	const variable = "OPENCODE_CONFIG_CONTENT"
	settings, err := parseJSONC([]byte(cmp.Or(o.getenv(variable), "{}")))
	if err != nil || settings == nil {
		return nil, fmt.Errorf("$%s does not hold settings as JSON. Correct it, or unset it.", variable)
	}
	layout := i.Line.layout()
	merge(settings, layout.unattended)
	addPlugin := func(folder string) {
		others, _ := settings[layout.pluginKey].([]any)
		settings[layout.pluginKey] = append(others, filepath.Join(string(o.Scratch), folder))
	}
	if o.Fenced {
		if err := i.writeFence(o.Scratch, o.Dir); err != nil {
			return nil, err
		}
		addPlugin(fenceFolder)
	}
	if o.BridgeURL != "" {
		if err := errors.Join(
			o.Scratch.Write("plugin/index.js", pluginSource(layout.plugin)),
			writeJSON(o.Scratch, bridgeFile, object{"url": o.BridgeURL, "realModel": true, "folder": o.Scratch}),
		); err != nil {
			return nil, err
		}
		addPlugin("plugin")
		direct := "127.0.0.1," + cmp.Or(o.getenv("no_proxy"), o.getenv("NO_PROXY"), "localhost")
		env = append(env, "DRIVE_BRIDGE="+filepath.Join(string(o.Scratch), bridgeFile), "NO_PROXY="+direct, "no_proxy="+direct)
	}
	content, err := json.Marshal(settings)
	return append(env, variable+"="+string(content)), err
}

// Lost explains a broken connection. If the server has died, that is the better reason.
func (p *Private) Lost(err error) error {
	select {
	case <-p.Exited():
		return p.Death()
	case <-time.After(stopGrace):
		return err
	}
}

// Close ends the server, and whatever it has started.
func (p *Private) Close() {
	p.Stop()
	p.mark.Kill()
}
