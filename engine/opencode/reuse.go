package opencode

import (
	"cmp"
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"drive/engine/sandbox"
)

// ProjectSettings are the names in a project through which it can load code
// into a server, or become another project to it.
var ProjectSettings = []string{".opencode", "opencode.json", "opencode.jsonc", ".git"}

// LoadsCode reports whether settings make a server load or start something that it might keep.
func LoadsCode(config map[string]any) bool {
	return slices.ContainsFunc([]string{"plugins", "plugin", "mcp", "lsp", "providers", "provider", "websearch"}, func(key string) bool { return config[key] != nil })
}

// PinProject gives a git project the id that OpenCode gives its folder without
// git. A server cannot forget a project, so every scenario in one sandbox must be the same one.
func PinProject(box *sandbox.Sandbox) error {
	project := sandbox.Folder(box.Project)
	if !project.Has(".git/HEAD") {
		return nil
	}
	return project.Write(".git/opencode", fmt.Appendf(nil, "%x", sha1.Sum([]byte("directory:"+box.Project))))
}

// HasHelpers reports whether a server has unpacked a program into its home, as it does for a terminal pane.
// It never looks for that again, so it would fail once the home has been emptied.
func HasHelpers(box *sandbox.Sandbox) bool {
	unpacked, _ := os.ReadDir(filepath.Join(box.Home, ".cache/opencode/bin"))
	return len(unpacked) > 0
}

// lastingTools can leave something in a server that no request takes out again:
// the choice of a search provider, and whatever code that was run has stored.
var lastingTools = []string{"websearch", "execute"}

var errMarked = errors.New("the server holds something that cannot be taken out")

// Forget takes all trace of the project out of an OpenCode 2 server. If it fails, the server must not be used again.
func (c *Client) Forget(ctx context.Context) error {
	a := apiV2{c}
	conversations, err := c.Conversations(ctx)
	if err != nil {
		return err
	}
	if err := a.checkUnmarked(ctx, conversations); err != nil {
		return err
	}
	var saved envelope[[]struct{ ID string }]
	var locations []struct{ Directory string }
	if err := errors.Join(c.get(ctx, "/api/permission/saved", &saved), c.get(ctx, "/api/debug/location", &locations)); err != nil {
		return err
	}
	var paths []string
	for _, permission := range saved.Data {
		paths = append(paths, "/api/permission/saved/"+url.PathEscape(permission.ID))
	}
	for _, conversation := range conversations {
		if conversation.Parent == "" {
			paths = append(paths, sessionV2(conversation.ID))
		}
	}
	for _, location := range locations {
		paths = append(paths, apiV2{c.In(location.Directory)}.located("/api/debug/location"))
	}
	for _, path := range paths {
		if err := c.call(ctx, http.MethodDelete, path, nil, nil); err != nil {
			return err
		}
	}
	return nil
}

func (a apiV2) checkUnmarked(ctx context.Context, conversations []Conversation) error {
	for _, conversation := range conversations {
		for _, message := range conversation.Messages {
			if slices.ContainsFunc(message.ToolCalls, func(call ToolCall) bool { return slices.Contains(lastingTools, call.Tool) }) {
				return errMarked
			}
		}
	}
	if activity, err := a.Activity(ctx); err != nil || activity == Working {
		return cmp.Or(err, errMarked) // The scenario has left its TUI in mid-turn.
	}
	var credentials envelope[[]any]
	var projects []struct{ Name string }
	plugins, err := a.plugins(ctx)
	if err = errors.Join(err, a.get(ctx, "/api/credential", &credentials), a.get(ctx, "/api/project", &projects)); err != nil {
		return err
	}
	if len(credentials.Data) > 0 || len(projects) != 1 || projects[0].Name != "" || slices.ContainsFunc(plugins, func(p pluginV2) bool { return p.Source.Type != "builtin" && p.ID != "drive" }) {
		return errMarked
	}
	return nil
}
