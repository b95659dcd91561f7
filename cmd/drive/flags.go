package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"drive/cmd/drive/internal/suite"
	"drive/engine"
	"drive/engine/opencode"
	"drive/engine/render"
	"drive/engine/sandbox"
	"drive/scenario"
	"drive/steps"
)

func varFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "var", Usage: "sets a value for ${{ name }}, as `name=value`"}
}

func openCodeFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "opencode", Usage: "the OpenCode `program` (default: $DRIVE_OPENCODE, or opencode2 or opencode on PATH)", TakesFile: true},
		&cli.StringFlag{Name: "dev", Usage: "runs OpenCode from this source `checkout`, with bun", TakesFile: true},
	}
}

// playFlags are those of every command that plays scenarios.
func playFlags() []cli.Flag {
	return append(openCodeFlags(),
		varFlag(),
		&cli.StringFlag{Name: "out", Value: "drive-results", Usage: "the `folder` for pictures and logs", TakesFile: true},
		&cli.FloatFlag{Name: "timeout-scale", Value: 1, Usage: "multiplies every time limit by this `factor`", Validator: timeScale},
		&cli.BoolFlag{Name: "keep", Usage: "keeps each scenario's temporary folder, and prints where it is"},
		&cli.BoolFlag{Name: "v", Usage: "prints each step, request and reply as it happens"},
	)
}

func atLeast[N int | float64](least N) func(N) error {
	return func(n N) error {
		if n >= least {
			return nil
		}
		return fmt.Errorf("it must be at least %v", least)
	}
}

// timeScale has an upper bound, since a limit that overflows would be none at all.
func timeScale(factor float64) error {
	if factor > 1000 {
		return errors.New("it must be at most 1000")
	}
	return atLeast(0.01)(factor)
}

func inputs(command *cli.Command) (scenario.Inputs, error) {
	in := scenario.Inputs{Vars: map[string]string{}}
	for _, assignment := range command.StringSlice("var") {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok || name == "" {
			return in, fmt.Errorf("-var takes name=value, not %q.", assignment)
		}
		in.Vars[name] = value
	}
	return in, nil
}

// loadPlans reads the files and folders that a command was given.
func loadPlans(command *cli.Command) ([]*engine.Plan, error) {
	in, err := inputs(command)
	if err != nil {
		return nil, err
	}
	files, err := suite.Files(command.Args().Slice())
	if err != nil {
		return nil, err
	}
	return suite.Load(steps.Language(), files, in)
}

func findOpenCode(ctx context.Context, command *cli.Command) (*opencode.Install, error) {
	path, checkout := cmp.Or(command.String("opencode"), os.Getenv("DRIVE_OPENCODE")), command.String("dev")
	if path != "" && checkout != "" {
		notef("-dev is ignored, since DRIVE_OPENCODE or -opencode names %s. Remove that to run the checkout.", path)
	}
	return opencode.Find(ctx, path, checkout)
}

func newRenderer() (*render.Renderer, error) {
	fonts := cmp.Or(os.Getenv("DRIVE_FONT"), os.Getenv("OPENCODE_DRIVE_FONT"))
	return render.New(strings.FieldsFunc(fonts, func(r rune) bool { return r == ',' || r == filepath.ListSeparator }))
}

// playOptions reads playFlags, and makes sure that the plans can run before any does.
func playOptions(ctx context.Context, command *cli.Command, plans []*engine.Plan) (options engine.Options, err error) {
	options = engine.Options{TimeScale: command.Float("timeout-scale"), Keep: command.Bool("keep")}
	if options.Renderer, err = newRenderer(); err != nil {
		return options, err
	}
	if slices.ContainsFunc(plans, (*engine.Plan).UsesOpenCode) {
		if options.Install, err = findOpenCode(ctx, command); err != nil {
			return options, err
		}
	}
	var problems scenario.Problems
	for _, plan := range plans {
		problems = append(problems, plan.Unsupported(options.Install)...)
		if plan.Skip(options.Install) == "" {
			problems = append(problems, plan.Unrecordable()...)
		}
	}
	if len(problems) > 0 {
		return options, problems.Sorted()
	}
	sandbox.Sweep()
	return options, nil
}

func dirFlag() cli.Flag {
	return &cli.StringFlag{Name: "dir", Value: ".", Usage: "the project's `folder`", TakesFile: true}
}

func configFlag() cli.Flag {
	return &cli.StringFlag{Name: "config", Usage: "a `file` of OpenCode settings to lay over your own", TakesFile: true}
}

func jsonFlag() cli.Flag { return &cli.BoolFlag{Name: "json", Usage: "prints JSON"} }

func turnTimeoutFlag() cli.Flag {
	return &cli.DurationFlag{Name: "timeout", Value: 30 * time.Minute, Usage: "interrupts a turn after this `duration`", Validator: func(limit time.Duration) error {
		if limit <= 0 {
			return errors.New("it must be more than 0, such as 90s or 10m")
		}
		return nil
	}}
}

// existing gives the one spelling of a folder's or a file's path. what names it in an error.
func existing(what, path string, folder bool) (string, error) {
	kinds := map[bool]string{true: "folder", false: "file"}
	if info, err := os.Stat(path); err != nil || info.IsDir() != folder {
		return "", fmt.Errorf("%s needs a %s, and there is none at %s.", what, kinds[folder], path)
	}
	absolute, err := filepath.Abs(path)
	if err != nil || !folder {
		return absolute, err
	}
	return filepath.EvalSymlinks(absolute)
}
