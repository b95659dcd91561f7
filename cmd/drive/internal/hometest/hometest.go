// Package hometest gives a test of a command that uses the user's own OpenCode a user
// to be: a home whose provider is the scripted model, on either line, with no way to other hosts.
package hometest

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"drive/engine"
	"drive/engine/opencode"
	"drive/scenario"
	"drive/steps"
)

// Home is a sealed run in which nothing was launched. Its steps script the model and check what
// it was sent: queue, serve, release, expectRequest and so on. Its Model, Project and Home are at hand too.
type Home struct {
	*engine.Branch
	program string
}

// Open makes a home for the OpenCode at program from a scenario that has "launch: manual". The
// header gives the user's settings, home and project, and the steps are done at once. It must be closed.
func Open(ctx context.Context, program, file string) (*Home, error) {
	install, err := opencode.Find(ctx, program, "")
	if err != nil {
		return nil, err
	}
	plans, err := steps.Language().Plans(file, scenario.Inputs{})
	if err != nil {
		return nil, err
	}
	if plans[0].Header.Launch != "manual" {
		return nil, plans[0].KeyPos().Problemf(`the scenario of a home needs "launch: manual".`)
	}
	branch, err := engine.Open(ctx, plans[0], engine.Options{Install: install})
	home := &Home{branch, install.Command[0]}
	if err == nil { // A user has no plugin of drive's.
		err = os.RemoveAll(filepath.Join(string(home.Home()), install.PluginPath()))
	}
	if err == nil {
		err = home.DoAll(ctx, plans[0].Steps)
	}
	if err != nil {
		home.Close()
		return nil, err
	}
	return home, nil
}

// Env is the user's whole environment. It has DRIVE_OPENCODE, and the project's folder as PROJECT.
func (h *Home) Env() []string {
	env := slices.DeleteFunc(h.Branch.Env(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"OPENCODE_DB", "OPENCODE_SERVER_PASSWORD", "DRIVE_BRIDGE"}, name)
	})
	return append(env, "DRIVE_OPENCODE="+h.program, "PROJECT="+string(h.Project()))
}

// Step does one more step, such as "queue: Hello".
func (h *Home) Step(ctx context.Context, text string) error {
	step, err := steps.Language().ParseStep("step", text)
	if err != nil {
		return err
	}
	return h.Do(ctx, step)
}

// Close ends every process that has the home's environment, and deletes the home.
func (h *Home) Close() { h.Run.Close(false) }
