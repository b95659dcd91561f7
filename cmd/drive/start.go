package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"drive/cmd/drive/internal/live"
	"drive/engine"
	"drive/engine/opencode"
	"drive/scenario"
)

func scriptFlag() cli.Flag {
	return &cli.StringFlag{Name: "script", Usage: "a scenario `file` whose header and steps bring OpenCode to a state", TakesFile: true}
}

func startCommand() *cli.Command {
	return &cli.Command{
		Name:  "start",
		Usage: `starts an OpenCode that stays running, for "drive send"`,
		Flags: append([]cli.Flag{
			nameFlag("the instance's `name`; -visible needs none"),
			scriptFlag(),
			&cli.BoolFlag{Name: "visible", Usage: "shows it in this terminal, where it can also be used by hand, until it ends"},
			&cli.BoolFlag{Name: "record", Usage: `makes a video, whose path "drive stop" prints`},
			&cli.BoolFlag{Name: "keypress-overlay", Usage: "shows pressed keys in screenshots and the video"},
			&cli.BoolFlag{Name: "pointer-overlay", Usage: "shows the mouse pointer in the video"},
			&cli.BoolFlag{Name: "owner", Hidden: true, Usage: "is the process that stays behind"},
		}, openCodeFlags()...),
		Action: inRegistry(startInstance),
	}
}

// liveConfig reads the options that every command has which starts instances.
func liveConfig(command *cli.Command) (config live.Config, err error) {
	config.FindOpenCode = func(ctx context.Context) (*opencode.Install, error) { return findOpenCode(ctx, command) }
	config.Renderer, err = newRenderer()
	return config, err
}

func startInstance(ctx context.Context, command *cli.Command, registry *live.Registry) error {
	visible, owner := command.Bool("visible"), command.IsSet("owner")
	switch {
	case !visible && !command.IsSet("name"):
		return errors.New(`name the instance, as in "drive start -name demo", or add -visible.`)
	case command.Bool("pointer-overlay") && !command.Bool("record"):
		return errors.New("-pointer-overlay shows only in a video. Add -record.")
	case !visible && !owner:
		response, err := live.Detach(ctx, slices.Insert(slices.Clone(os.Args[1:]), 1, "-owner"))
		printMedia(response)
		if name := command.String("name"); err == nil {
			notef(`%s is ready. To see it, run "drive send -name %[1]s -screen"; to end it, "drive stop -name %[1]s".`, name)
		}
		return err
	}
	instance, response, err := ownInstance(ctx, command, registry)
	if owner {
		live.Announce(response, err)
	}
	if err == nil {
		var last live.Response
		last, err = instance.Wait()
		response.Videos = last.Videos
	}
	if owner {
		return nil
	}
	printMedia(response)
	return err
}

// ownInstance starts the instance in this process.
func ownInstance(ctx context.Context, command *cli.Command, registry *live.Registry) (*live.Instance, live.Response, error) {
	config, err := liveConfig(command)
	config.Name, config.Script = cmp.Or(command.String("name"), fmt.Sprint("visible-", os.Getpid())), command.String("script")
	config.Record, config.Keys, config.Pointer = command.Bool("record"), command.Bool("keypress-overlay"), command.Bool("pointer-overlay")
	if err == nil && command.Bool("visible") {
		if config.Mirror, err = engine.NewMirror(os.Stdin, os.Stdout); err == nil {
			config.Header = live.ViewportIn(config.Mirror, scenario.Viewport{Cols: scenario.MaxCols, Rows: scenario.MaxRows})
		}
	}
	if err != nil {
		return nil, live.Response{}, err
	}
	return registry.Start(ctx, config)
}
