package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v3"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"drive/cmd/drive/internal/live"
	"drive/engine"
	"drive/engine/sandbox"
)

func recordCommand() *cli.Command {
	return &cli.Command{
		Name:        "record",
		Usage:       "opens OpenCode for use by hand, and writes what you do as a scenario",
		ArgsUsage:   "FILE",
		Description: "You are asked what the model should answer. Ctrl+Q has the scenario check the screen; leaving OpenCode saves it.",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "project", Usage: "a `folder` that the project starts as a copy of", TakesFile: true},
			scriptFlag(),
		}, openCodeFlags()...),
		Action: inRegistry(recordScenario),
	}
}

func recordScenario(ctx context.Context, command *cli.Command, registry *live.Registry) error {
	path, err := newScenarioPath(command)
	if err != nil {
		return err
	}
	config, err := liveConfig(command)
	if err != nil {
		return err
	}
	if config.Mirror, err = engine.NewMirror(os.Stdin, os.Stdout); err != nil || !term.IsTerminal(int(os.Stdin.Fd())) {
		return errors.New(`"drive record" needs a person at a terminal. From a script, use "drive start", "drive send" and "drive save".`)
	}
	config.Mirror.Caption(live.RecordHint)
	config.Name, config.Script = fmt.Sprint("record-", os.Getpid()), command.String("script")
	absolute, err := filepath.Abs(path)
	if err == nil {
		err = mayCreate(absolute)
	}
	if err == nil && command.IsSet("project") {
		defer registry.Prune(config.Name) //nolint:errcheck // A start that is refused would leave the copy behind.
		err = copyProject(registry, config.Name, command.String("project"))
	}
	if err != nil {
		return err
	}
	notef("Starting OpenCode…")
	return registry.Record(ctx, config, absolute, func(draft *live.Draft) error {
		err := draft.Write(path, createScenario)
		if err != nil {
			return fmt.Errorf("%w\nSo that it is not lost, this is the scenario:\n%s", err, draft.Text)
		}
		announceDraft(path, draft)
		return nil
	})
}

// mayCreate refuses a folder that cannot be written to, before a person has spent time on the recording.
func mayCreate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := unix.Access(filepath.Dir(path), unix.W_OK); err != nil {
		return fmt.Errorf("%s cannot be written: %w. Choose another folder.", path, err)
	}
	return nil
}

func copyProject(registry *live.Registry, name, source string) error {
	if info, err := os.Stat(source); err != nil || !info.IsDir() {
		return fmt.Errorf("-project takes a folder, and %s is none.", source)
	}
	entry, err := registry.Init(name)
	if err != nil {
		return err
	}
	return sandbox.Folder(entry.Project()).Copy(".", source)
}
