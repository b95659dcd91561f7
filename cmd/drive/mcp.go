package main

import (
	"context"

	"github.com/urfave/cli/v3"

	"drive/cmd/drive/internal/live"
	"drive/cmd/drive/internal/mcp"
)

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
			return mcp.Instances{Registry: registry, Config: config,
				Save: func(ctx context.Context, entry *live.Entry, path string) (string, *live.Draft, error) {
					path, err := freePath(path, "file:")
					if err != nil {
						return "", nil, err
					}
					draft, err := saveInstance(ctx, entry, path)
					return path, draft, err
				}}.Serve(ctx, version())
		}),
	}
}
