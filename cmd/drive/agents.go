package main

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/urfave/cli/v3"

	"drive/cmd/drive/internal/live"
	"drive/cmd/drive/internal/mcp"
	"drive/steps"
)

//go:embed skill.md
var skill string

func mcpCommand() *cli.Command {
	return &cli.Command{
		Name:  "mcp",
		Usage: "serves live instances to a coding agent, as an MCP server on standard input and output",
		Flags: openCodeFlags(),
		Action: inRegistry(func(ctx context.Context, command *cli.Command, registry *live.Registry) error {
			config, err := liveConfig(command)
			if err != nil {
				return err
			}
			return mcp.Serve(ctx, mcp.Options{Version: version(), Registry: registry, Config: config,
				Save: func(ctx context.Context, entry *live.Entry, path string) (string, *live.Draft, error) {
					path, err := freePath(path, "file:")
					if err != nil {
						return "", nil, err
					}
					draft, err := saveInstance(ctx, entry, path)
					return path, draft, err
				}})
		}),
	}
}

func skillCommand() *cli.Command {
	return &cli.Command{
		Name:  "skill",
		Usage: "prints a SKILL.md that teaches a coding agent to use drive",
		Action: func(context.Context, *cli.Command) error {
			fmt.Print(skill, "\n")
			for _, family := range steps.Families() {
				fmt.Printf("- %s:", family.Name)
				for _, step := range family.Steps {
					fmt.Printf(" `%s`", step.Name)
				}
				fmt.Println()
			}
			return nil
		},
	}
}
