package main

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"drive/cmd/drive/internal/suite"
	"drive/engine"
	"drive/engine/events"
	"drive/engine/report"
	"drive/engine/terminal"
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "plays one scenario, and saves its screenshots instead of comparing them",
		ArgsUsage: "FILE",
		Flags: append(playFlags(),
			&cli.BoolFlag{Name: "visible", Usage: "shows the screen in this terminal while the scenario plays"},
			&cli.BoolFlag{Name: "keypress-overlay", Usage: "shows in each screenshot the keys that were just pressed"},
		),
		Action: runScenario,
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
	options.Stage.Keys = command.Bool("keypress-overlay")
	var progress io.Writer = os.Stderr
	if command.Bool("visible") {
		if options.Stage.Mirror, err = newMirror(plans); err != nil {
			return err
		}
		if term.IsTerminal(int(os.Stderr.Fd())) {
			if progress = io.Discard; command.Bool("v") {
				return errors.New(`-v would write over the screen that -visible shows. Send its lines to a file, by adding "2> steps.log".`)
			}
		}
	}
	out, err := suite.OpenOutput(command.String("out"))
	if err != nil {
		return err
	}
	defer out.Close()
	console := report.NewConsole(report.ConsoleOptions{Stdout: os.Stderr, Stderr: progress, Total: len(plans), Verbose: command.Bool("v"), Getenv: os.Getenv})
	var outcome error
	var artifacts []events.Artifact
	started := time.Now()
	for _, plan := range plans {
		observe, end := console.Begin(plan.Result(""))
		options.Goldens, options.Out, options.Observe = engine.SaveOnly, out.Folder(plan), observe
		result, err := playOnStage(ctx, plan, options)
		if end(); err != nil {
			return err
		}
		if err := console.Add(result); err != nil {
			return err
		}
		artifacts = append(artifacts, result.Artifacts...)
		if result.Status.FailsRun() {
			outcome = errFailed
		}
	}
	if err := console.Close(report.Summary{Duration: time.Since(started), Interrupted: ctx.Err() != nil}); err != nil {
		return err
	}
	for _, artifact := range artifacts {
		printLines(artifact.Path)
	}
	return outcome
}

// newMirror makes a mirror on drive's own terminal, which must hold each plan's viewport.
func newMirror(plans []*engine.Plan) (*engine.Mirror, error) {
	mirror, err := engine.NewMirror(os.Stdin, os.Stdout)
	for _, plan := range plans {
		if err == nil {
			err = mirror.Fits(terminal.Size(plan.Header.Viewport))
		}
	}
	return mirror, err
}

// playOnStage gives the terminal back before the result is printed.
func playOnStage(ctx context.Context, plan *engine.Plan, options engine.Options) (events.Result, error) {
	if mirror := options.Stage.Mirror; mirror != nil {
		hide, err := mirror.Show(ctx)
		if err != nil {
			return events.Result{}, err
		}
		defer hide()
	}
	return engine.Play(ctx, plan, options), nil
}
