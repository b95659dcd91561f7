package opencode

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// fromSource runs a checkout with bun.
func fromSource(ctx context.Context, checkout string) (*Install, error) {
	checkout, err := filepath.Abs(checkout)
	if err != nil {
		return nil, err
	}
	line := sourceLine(checkout)
	if line == nil {
		return nil, fmt.Errorf("%s is not a checkout of OpenCode: its program is in neither packages/cli nor packages/opencode. Name the checkout's top folder.", checkout)
	}
	bun, err := exec.LookPath("bun")
	if err != nil {
		return nil, errors.New("-dev runs OpenCode with bun, and there is no bun on PATH. Install it with:  npm install -g bun")
	}
	folder := filepath.Join(checkout, line.layout().sourceFolder)
	advice := fmt.Sprintf(`Run "bun install" in %s, and check that "bun dev" works there.`, checkout)

	// The TUI's JSX needs this preload. A checkout names it in a bunfig.toml, which counts only in that folder.
	resolve := exec.CommandContext(ctx, bun, "--no-install", "--print", `require.resolve("@opentui/solid/preload")`)
	resolve.Dir = folder
	preload, err := resolve.Output()
	if err != nil {
		return nil, fmt.Errorf("the checkout's packages are not installed. %s", advice)
	}
	// The working folder will be the scenario's project, whose .env and bunfig.toml a released OpenCode does not read.
	command := []string{
		bun, "run", "--no-install", "--no-env-file", "--config=" + os.DevNull,
		"--conditions=browser", "--preload=" + firstLine(string(preload)), filepath.Join(folder, "src", "index.ts"),
	}
	output, err := askVersion(ctx, command)
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, advice)
	}
	return &Install{Command: command, Version: strings.TrimPrefix(strings.TrimPrefix(firstLine(output), "opencode "), "v"), Line: line}, nil
}

// sourceLine tells the line by a package's name, or gives nil. A checkout calls
// its version "local", and one of OpenCode 1 has a packages/cli too.
func sourceLine(checkout string) Line {
	for _, line := range []Line{v2{}, v1{}} {
		var manifest struct{ Name string }
		data, _ := os.ReadFile(filepath.Join(checkout, line.layout().sourceFolder, "package.json"))
		if json.Unmarshal(data, &manifest) == nil && manifest.Name == line.layout().sourceName {
			return line
		}
	}
	return nil
}
