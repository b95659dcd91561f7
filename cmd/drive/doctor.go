package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"

	"github.com/urfave/cli/v3"

	"drive/engine/report"
)

// need is something that drive can do without, and how to get it.
type need struct {
	name, purpose string
	// apt and brew are its packages.
	apt, brew string
	// find says where it is, or "".
	find func() string
}

func (n need) advice() string {
	if runtime.GOOS == "darwin" {
		return fmt.Sprintf("It is needed for %s. Install it with:  brew install %s", n.purpose, n.brew)
	}
	return fmt.Sprintf("It is needed for %s. On Debian or Ubuntu, install it with:  sudo apt install %s", n.purpose, n.apt)
}

func onPath(program string) func() string {
	return func() string {
		path, _ := exec.LookPath(program)
		return path
	}
}

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:   "doctor",
		Usage:  "says what is installed, what is missing, and how to get it",
		Flags:  openCodeFlags(),
		Action: examine,
	}
}

func examine(ctx context.Context, command *cli.Command) error {
	row := func(state, name, detail string) {
		fmt.Printf("%-8s %-11s %s\n", state, name, strings.ReplaceAll(report.Safe(detail), "\n", "\n"+strings.Repeat(" ", 21)))
	}
	var outcome error
	if install, err := findOpenCode(ctx, command); err != nil {
		row("MISSING", "OpenCode", err.Error())
		outcome = errors.New(`without OpenCode, only scenarios with "program" can run.`)
	} else {
		row("ok", "OpenCode", install.Version+", "+install.Command[len(install.Command)-1])
	}
	needs := []need{
		{"git", `"git: true" in a scenario's project`, "git", "git", onPath("git")},
		{"ripgrep", "OpenCode's glob and grep tools", "ripgrep", "ripgrep", onPath("rg")},
		{"ffmpeg", "MP4 videos; a GIF needs nothing", "ffmpeg", "ffmpeg", onPath("ffmpeg")},
	}
	if renderer, err := newRenderer(); err != nil {
		row("BROKEN", "fonts", err.Error()+"\nCorrect DRIVE_FONT, or unset it to use the built-in font.")
		outcome = errors.New("no picture can be drawn until DRIVE_FONT is corrected.")
	} else {
		font := func(character string) func() string {
			return func() string {
				if renderer.Draws(character) {
					return "draws " + character
				}
				return ""
			}
		}
		row("ok", "text font", "built in")
		needs = append(needs,
			need{"CJK font", "Chinese, Japanese and Korean in pictures, not for goldens", "fonts-noto-cjk", "font-noto-sans-cjk", font("漢")},
			need{"emoji font", "emoji in pictures, not for goldens", "fonts-noto-color-emoji", "font-noto-emoji", font("🚀")})
	}
	for _, need := range needs {
		if found := need.find(); found != "" {
			row("ok", need.name, found)
		} else {
			row("missing", need.name, need.advice())
		}
	}
	return outcome
}
