package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"drive/cmd/drive/internal/suite"
	"drive/engine/events"
	"drive/engine/report"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "joins the files that \"test -json\" wrote, and shows or converts them",
		ArgsUsage: "results.json ...",
		Flags:     reportFlags(),
		Action:    joinResults,
	}
}

func reportFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "junit", Usage: "writes JUnit XML to this `file`", TakesFile: true},
		&cli.StringFlag{Name: "json", Usage: "writes the results as JSON to this `file`", TakesFile: true},
		&cli.StringFlag{Name: "html", Usage: "writes a report for the browser to this `file`", TakesFile: true},
	}
}

// fileReporters opens the files that reportFlags name. An option whose own file was forgotten takes the
// next word, so it refuses what looks like a command's input.
func fileReporters(command *cli.Command) ([]report.Reporter, error) {
	var reporters []report.Reporter
	flagOf := map[string]string{}
	for _, format := range []struct {
		flag, example string
		open          func(string) (report.Reporter, error)
	}{{"junit", "results.xml", report.NewJUnit}, {"json", "results.json", report.NewJSON}, {"html", "report.html", report.NewHTML}} {
		path := command.String(format.flag)
		absolute, _ := filepath.Abs(path)
		switch {
		case path == "":
			continue
		case suite.IsScenario(path) || format.flag != "json" && strings.EqualFold(filepath.Ext(path), ".json"):
			return nil, fmt.Errorf("-%s would overwrite %s. Put the name of the file to write right after it, as in -%[1]s %[3]s.", format.flag, path, format.example)
		case flagOf[absolute] != "":
			return nil, fmt.Errorf("-%s and -%s both name %s. Give each a file of its own.", flagOf[absolute], format.flag, path)
		}
		reporter, err := format.open(path)
		if err != nil {
			return nil, err
		}
		flagOf[absolute], reporters = format.flag, append(reporters, reporter)
	}
	return reporters, nil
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
