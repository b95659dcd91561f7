package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"drive/cmd/drive/internal/suite"
	"drive/engine"
	"drive/engine/report"
)

func testCommand() *cli.Command {
	return &cli.Command{
		Name:      "test",
		Usage:     "plays scenarios, and compares their screens with the saved ones (goldens)",
		ArgsUsage: "[files or folders]",
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "update", Usage: "rewrites the goldens of scenarios whose other checks pass"},
			&cli.StringFlag{Name: "run", Usage: "only scenarios whose name, file or matrix combination fits this `regex`"},
			&cli.StringFlag{Name: "tags", Usage: "only scenarios with one of these `tags`, separated by commas; !tag leaves one out"},
			&cli.StringFlag{Name: "shard", Usage: "only this `part` of the suite, such as 1/4"},
			&cli.IntFlag{Name: "parallel", Usage: "how many scenarios run at once", DefaultText: "by cores and memory", Validator: atLeast(1)},
			&cli.IntFlag{Name: "count", Value: 1, Usage: "how often each scenario runs", Validator: atLeast(1)},
			&cli.IntFlag{Name: "retries", Usage: "how often a failed scenario is tried again; a later pass is reported as flaky", Validator: atLeast(0)},
			&cli.BoolFlag{Name: "failfast", Usage: "starts no scenario after one has failed"},
			&cli.BoolFlag{Name: "fresh", Usage: "starts a new OpenCode server for every scenario"},
		}, reportFlags(), playFlags()),
		Action: runTests,
	}
}

func runTests(ctx context.Context, command *cli.Command) error {
	summary := report.Summary{Drive: version(), Started: time.Now(), Shard: command.String("shard")}
	plans, err := selectPlans(command)
	if err != nil {
		return err
	}
	s := &suite.Suite{
		Plans: plans, Rerun: rerunCommand(command),
		Parallel: command.Int("parallel"), Count: command.Int("count"), Retries: command.Int("retries"), FailFast: command.Bool("failfast"),
	}
	if s.Parallel == 0 {
		s.Parallel = suite.DefaultParallel()
	}
	if s.Options, err = playOptions(ctx, command, plans); err != nil {
		return err
	}
	s.Options.Trace = command.String("json")+command.String("html") != ""
	if command.Bool("update") {
		s.Options.Goldens = engine.UpdateGoldens
	}
	if !command.Bool("fresh") && len(plans)*s.Count > s.Parallel {
		s.Options.Pool = &engine.Pool{}
		defer s.Options.Pool.Close()
	}
	if s.Out, err = suite.OpenOutput(command.String("out")); err != nil {
		return err
	}
	defer s.Out.Close()
	if s.Reporters, err = fileReporters(command); err != nil {
		return err
	}
	s.Console = report.NewConsole(report.ConsoleOptions{Stdout: os.Stdout, Stderr: os.Stderr, Total: len(plans) * s.Count, Verbose: command.Bool("v"), Getenv: os.Getenv})
	s.Reporters = append(s.Reporters, s.Console)

	passed, err := s.Run(ctx)
	summary.Duration, summary.Interrupted = time.Since(summary.Started), ctx.Err() != nil
	for _, reporter := range s.Reporters {
		err = errors.Join(err, reporter.Close(summary))
	}
	if err == nil && !passed {
		return errFailed
	}
	return err
}

func selectPlans(command *cli.Command) ([]*engine.Plan, error) {
	shard, err := suite.ParseShard(command.String("shard"))
	if err != nil {
		return nil, err
	}
	selection := suite.Selection{Tags: strings.FieldsFunc(command.String("tags"), func(r rune) bool { return r == ',' })}
	for i, tag := range selection.Tags {
		selection.Tags[i] = strings.TrimSpace(tag)
	}
	if selection.Run, err = regexp.Compile(command.String("run")); err != nil {
		return nil, fmt.Errorf("-run takes a regular expression: %w", err)
	}
	plans, err := loadPlans(command)
	if err != nil {
		return nil, err
	}
	for _, folder := range suite.Strays(plans) {
		notef("goldens unused: %s (the scenario's matrix has no such combination; delete the folder)", folder)
	}
	for _, folder := range suite.Orphans(plans) {
		notef("goldens unused: %s (no scenario file has that name; rename or delete the folder)", folder)
	}
	found := len(plans)
	if plans = selection.Apply(plans); len(plans) == 0 {
		return nil, fmt.Errorf("no scenario is selected: -run and -tags fit none of the %d found.", found)
	}
	return shard.Apply(plans), nil
}

// rerunCommand keeps the options that can change a scenario's outcome.
func rerunCommand(command *cli.Command) []string {
	words := []string{"drive", "test"}
	for _, flag := range []string{"opencode", "dev", "timeout-scale"} {
		if command.IsSet(flag) {
			words = append(words, "-"+flag, fmt.Sprint(command.Value(flag)))
		}
	}
	for _, assignment := range command.StringSlice("var") {
		words = append(words, "-var", assignment)
	}
	return words
}
