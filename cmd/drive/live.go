package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"drive/cmd/drive/internal/live"
)

const orVisible = "the instance's `name` (default: the one that is visible)"

func nameFlag(usage string) cli.Flag { return &cli.StringFlag{Name: "name", Usage: usage} }

// inRegistry is the action of a command that works on live instances.
func inRegistry(action func(context.Context, *cli.Command, *live.Registry) error) cli.ActionFunc {
	return func(ctx context.Context, command *cli.Command) error {
		if command.IsSet("name") && command.String("name") == "" {
			return errEmptyName
		}
		registry, err := live.OpenRegistry()
		if err != nil {
			return err
		}
		return action(ctx, command, registry)
	}
}

// errEmptyName keeps a script's unset variable from meaning another instance, or all of them.
var errEmptyName = errors.New("the name after -name is empty.")

func printMedia(response live.Response) {
	printLines(slices.Concat(response.Pictures, response.Videos)...)
}

func initCommand() *cli.Command {
	return &cli.Command{
		Name:  "init",
		Usage: "prints an instance's home folder, to fill before its start; the project is files/ in it",
		Flags: []cli.Flag{nameFlag("the instance's `name`")},
		Action: inRegistry(func(_ context.Context, command *cli.Command, registry *live.Registry) error {
			if !command.IsSet("name") {
				return errors.New(`name the instance, as in "drive init -name demo".`)
			}
			entry, err := registry.Init(command.String("name"))
			if err == nil {
				printLines(entry.Home())
			}
			return err
		}),
	}
}

func restartCommand() *cli.Command {
	return &cli.Command{
		Name:   "restart",
		Usage:  "closes and reopens an instance's screen or, if it has a script, plays that afresh",
		Flags:  []cli.Flag{nameFlag(orVisible)},
		Action: ending(live.Request{Restart: true}),
	}
}

func stopCommand() *cli.Command {
	return &cli.Command{
		Name:   "stop",
		Usage:  "ends an instance, and prints the path of its video",
		Flags:  []cli.Flag{nameFlag(orVisible)},
		Action: ending(live.Request{Stop: true}),
	}
}

// ending is the action of a command that ends a TUI, and so its video.
func ending(request live.Request) cli.ActionFunc {
	return inRegistry(func(ctx context.Context, command *cli.Command, registry *live.Registry) error {
		entry, err := registry.Find(command.String("name"))
		if err != nil {
			return err
		}
		response, err := entry.Send(ctx, request)
		if printMedia(response); err == nil && len(response.Pictures)+len(response.Videos) == 0 {
			fmt.Println("success")
		}
		return err
	})
}

func dirCommand() *cli.Command {
	return &cli.Command{
		Name:  "dir",
		Usage: "prints an instance's home folder",
		Flags: []cli.Flag{nameFlag(orVisible)},
		Action: inRegistry(func(_ context.Context, command *cli.Command, registry *live.Registry) error {
			find := registry.Find
			if command.IsSet("name") {
				find = registry.Newest
			}
			entry, err := find(command.String("name"))
			if err == nil {
				printLines(entry.Home())
			}
			return err
		}),
	}
}

func listCommand() *cli.Command {
	return &cli.Command{
		Name:  "list",
		Usage: "lists the running instances and their home folders",
		Action: inRegistry(func(_ context.Context, _ *cli.Command, registry *live.Registry) error {
			running, err := registry.Running()
			for _, entry := range running {
				printLines(entry.Name + ": " + entry.Home())
			}
			return err
		}),
	}
}

func pruneCommand() *cli.Command {
	return &cli.Command{
		Name:  "prune",
		Usage: "deletes the folders of the instances that are not running, and prints how many; pictures and videos stay",
		Flags: []cli.Flag{nameFlag("only those of this `name`"), &cli.BoolFlag{Name: "force", Usage: "stops the running ones first"}},
		Action: inRegistry(func(ctx context.Context, command *cli.Command, registry *live.Registry) error {
			name := command.String("name")
			running, err := registry.Running()
			for _, entry := range running {
				if command.Bool("force") && cmp.Or(name, entry.Name) == entry.Name {
					_, stopErr := entry.Send(ctx, live.Request{Stop: true})
					err = errors.Join(err, stopErr)
				} else if entry.Name == name {
					notef("%s is running, so its folder stays. To stop it first, add -force.", name)
				}
			}
			deleted, pruneErr := registry.Prune(name)
			if pruneErr == nil {
				fmt.Println(deleted)
			}
			return cmp.Or(pruneErr, err)
		}),
	}
}
