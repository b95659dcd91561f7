package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v3"

	"drive/cmd/drive/internal/suite"
	"drive/engine"
	"drive/engine/events"
	"drive/engine/report"
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "plays one scenario, and saves its screenshots instead of comparing them",
		ArgsUsage: "FILE",
		Flags:     playFlags(),
		Action:    runScenario,
	}
}

// runScenario keeps standard output for the paths of what the scenario made.
func runScenario(ctx context.Context, command *cli.Command) error {
	if info, err := os.Stat(command.Args().First()); command.NArg() != 1 || err == nil && info.IsDir() {
		return errors.New(`"drive run" takes one scenario file. For several, use "drive test".`)
	}
	plans, err := loadPlans(command)
	if err != nil {
		return err
	}
	options, err := playOptions(ctx, command, plans)
	if err != nil {
		return err
	}
	out, err := suite.OpenOutput(command.String("out"))
	if err != nil {
		return err
	}
	defer out.Close()
	console := report.NewConsole(report.ConsoleOptions{Stdout: os.Stderr, Stderr: os.Stderr, Total: len(plans), Verbose: command.Bool("v"), Getenv: os.Getenv})
	var outcome error
	var artifacts []events.Artifact
	started := time.Now()
	for _, plan := range plans {
		observe, end := console.Begin(plan.Result(""))
		options.Goldens, options.Out, options.Observe = engine.SaveOnly, out.Folder(plan), observe
		result := engine.Play(ctx, plan, options)
		end()
		if err := console.Add(result); err != nil {
			return err
		}
		artifacts = append(artifacts, result.Artifacts...)
		if result.Status == events.Failed || result.Status == events.Interrupted {
			outcome = errFailed
		}
	}
	if err := console.Close(report.Summary{Duration: time.Since(started), Interrupted: ctx.Err() != nil}); err != nil {
		return err
	}
	for _, artifact := range artifacts {
		fmt.Println(artifact.Path)
	}
	return outcome
}
