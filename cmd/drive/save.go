package main

import (
	"context"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"drive/cmd/drive/internal/live"
)

func saveCommand() *cli.Command {
	return &cli.Command{
		Name:      "save",
		Usage:     "writes what was done in a running instance as a scenario",
		ArgsUsage: "FILE",
		Flags:     []cli.Flag{nameFlag(orVisible)},
		Action: inRegistry(func(ctx context.Context, command *cli.Command, registry *live.Registry) error {
			path, err := newScenarioPath(command)
			if err != nil {
				return err
			}
			entry, err := registry.Find(command.String("name"))
			if err != nil {
				return err
			}
			draft, err := saveInstance(ctx, entry, path)
			if err == nil {
				announceDraft(path, draft)
			}
			return err
		}),
	}
}

func saveInstance(ctx context.Context, entry *live.Entry, path string) (*live.Draft, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	response, err := entry.Send(ctx, live.Request{Save: absolute})
	if err != nil {
		return nil, err
	}
	return response.Draft, response.Draft.Write(path, createScenario)
}

func announceDraft(path string, draft *live.Draft) {
	if draft.Invalid {
		printLines("Wrote " + path + ".")
	} else {
		announceScenario(path)
	}
	for _, note := range draft.Notes {
		notef("%s", note)
	}
}
