package main

import (
	"context"
	"io"
	"os"

	"github.com/urfave/cli/v3"

	"drive/cmd/drive/internal/worker"
	"drive/engine/opencode"
)

func workerCommand() *cli.Command {
	return &cli.Command{
		Name:        "worker",
		Usage:       "does another program's tasks, in lines of JSON on standard input and output",
		Description: `Each line of input is a task, such as {"type": "task", "content": "Fix the tests"}. It uses your own OpenCode and model.`,
		Flags: append(openCodeFlags(),
			&cli.StringFlag{Name: "workspace", Usage: "the `folder` to work in", Required: true, TakesFile: true},
			configFlag(), turnTimeoutFlag(),
			&cli.BoolFlag{Name: "v", Usage: "logs every line in and out on standard error"},
		),
		Action: runWorker,
	}
}

func runWorker(ctx context.Context, command *cli.Command) (err error) {
	options := worker.Options{
		Find:    func(ctx context.Context) (*opencode.Install, error) { return findOpenCode(ctx, command) },
		Timeout: command.Duration("timeout"), In: os.Stdin, Out: os.Stdout, Verbose: io.Discard,
	}
	if command.Bool("v") {
		options.Verbose = os.Stderr
	}
	if options.Workspace, err = existing("-workspace", command.String("workspace"), true); err == nil && command.IsSet("config") {
		options.Config, err = existing("-config", command.String("config"), false)
	}
	if err == nil && !worker.Run(ctx, options) {
		err = errFailed
	}
	return err
}
