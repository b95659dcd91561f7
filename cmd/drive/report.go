package main

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/urfave/cli/v3"

	"drive/engine/events"
	"drive/engine/report"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "joins the files that -json wrote, and shows or converts them",
		ArgsUsage: "results.json ...",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "junit", Usage: "writes JUnit XML to this `file`", TakesFile: true},
			&cli.StringFlag{Name: "json", Usage: "writes the joined results as JSON to this `file`", TakesFile: true},
			&cli.StringFlag{Name: "html", Usage: "writes a report for the browser to this `file`", TakesFile: true},
		},
		Action: joinResults,
	}
}

func joinResults(ctx context.Context, command *cli.Command) error {
	if !command.Args().Present() {
		return errors.New(`name the files that "drive test -json" wrote, as in: drive report results.json -html report.html`)
	}
	joined, err := report.Join(command.Args().Slice())
	if err != nil {
		return err
	}
	reporters, err := fileReporters(command)
	if err != nil {
		return err
	}
	console := report.NewConsole(report.ConsoleOptions{Stdout: os.Stdout, Stderr: io.Discard, Getenv: os.Getenv})
	reporters = append(reporters, console)
	if err := joined.Each(func(result events.Result) error {
		err := context.Cause(ctx)
		for _, reporter := range reporters {
			err = errors.Join(err, reporter.Add(result))
		}
		return err
	}); err != nil {
		return err // No file is better than one that lacks results and does not say so.
	}
	err = joined.Missing
	for _, reporter := range reporters {
		err = errors.Join(err, reporter.Close(joined.Summary))
	}
	if err == nil && joined.Failed() {
		return errFailed
	}
	return err
}
