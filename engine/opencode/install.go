// Package opencode is all that drive knows about OpenCode: how to find, set up
// and start each line of it, its HTTP API, and what its screens look like.
package opencode

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// HowToInstall ends every message about an OpenCode that cannot be used.
const HowToInstall = "Install OpenCode with:  npm install -g @opencode/cli@2.2.5\nOr name the one to use with -opencode PATH or DRIVE_OPENCODE."

// Install is an OpenCode on this machine.
type Install struct {
	// Command starts it; arguments follow.
	Command []string
	Version string
	Line    Line
}

var versionPattern = regexp.MustCompile(`(?m)^(?:opencode )?v?((\d+)\.\d+\.\d+\S*)\s*$`)

// Find picks the OpenCode at path, else the source checkout, else the one on PATH, and asks it for its version.
func Find(ctx context.Context, path, checkout string) (*Install, error) {
	if path == "" && checkout != "" {
		return fromSource(ctx, checkout)
	}
	program, err := locate(path)
	if err != nil {
		return nil, err
	}
	output, err := askVersion(ctx, []string{program})
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, HowToInstall)
	}
	match := versionPattern.FindStringSubmatch(output)
	if match == nil || lines[match[2]] == nil {
		return nil, fmt.Errorf("%s is not OpenCode 1 or 2: asked for its version, it said %q.\n%s", program, firstLine(output), HowToInstall)
	}
	return &Install{Command: []string{program}, Version: match[1], Line: lines[match[2]]}, nil
}

func locate(path string) (string, error) {
	candidates, problem := []string{path}, fmt.Sprintf("there is no OpenCode program at %s", path)
	if path == "" {
		candidates, problem = []string{"opencode2", "opencode"}, "OpenCode is not installed: there is no opencode2 or opencode on PATH"
	}
	for _, candidate := range candidates {
		if found, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(found)
		}
	}
	return "", fmt.Errorf("%s.\n%s", problem, HowToInstall)
}

func askVersion(ctx context.Context, command []string) (string, error) {
	// Even --version makes folders and a log in the home that it is given.
	home, err := os.MkdirTemp("", "drive-version-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(home)
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], slices.Concat(command[1:], []string{"--version"})...)
	cmd.Dir, cmd.Env = home, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home}
	cmd.WaitDelay = time.Second
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s does not start (%w). It said:\n%s", command[len(command)-1], err, strings.TrimSpace(stderr.String()))
	}
	return string(output), nil
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

func (i *Install) command(dir string, env []string, args ...string) *exec.Cmd {
	cmd := exec.Command(i.Command[0], slices.Concat(i.Command[1:], args)...)
	cmd.Dir, cmd.Env = dir, env
	return cmd
}

// TUI is the command that shows the server at url in a terminal, in a session if one is named.
func (i *Install) TUI(dir string, env []string, url, session string) *exec.Cmd {
	args := i.Line.tuiArgs(url, dir)
	if session != "" {
		args = append(args, "--session", session)
	}
	return i.command(dir, slices.Concat(briefLife, env), args...)
}

// briefLife has Bun optimise only very hot code. A TUI lives for seconds,
// and would spend a third of its CPU time compiling what it hardly runs again.
var briefLife = []string{
	"BUN_JSC_useOMGJIT=0",
	"BUN_JSC_thresholdForOptimizeAfterWarmUp=10000", "BUN_JSC_thresholdForOptimizeAfterLongWarmUp=10000", "BUN_JSC_thresholdForOptimizeSoon=10000",
}
