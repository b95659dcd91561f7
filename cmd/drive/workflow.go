package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"drive/cmd/drive/internal/workflow"
	"drive/engine"
	"drive/engine/opencode"
	"drive/engine/report"
	"drive/engine/sandbox"
	"drive/scenario"
	"drive/steps"
)

func workflowCommand() *cli.Command {
	return &cli.Command{
		Name:   "workflow",
		Usage:  "runs, resumes and watches workflows: files of steps for agents to do",
		Action: noSuchCommand,
		Commands: []*cli.Command{{
			Name:      "run",
			Usage:     "runs a workflow, and prints its output as JSON",
			ArgsUsage: "NAME|FILE",
			Flags:     append(openCodeFlags(), varFlag(), dirFlag(), configFlag(), eventsFlag()),
			Action:    runWorkflow,
		}, {
			Name:      "resume",
			Usage:     "goes on with a run that stopped or failed, and repeats no finished agent (default: the project's newest)",
			ArgsUsage: "[RUN|NAME]",
			Flags:     append(openCodeFlags(), dirFlag(), eventsFlag()),
			Action:    resumeWorkflow,
		}, {
			Name:   "list",
			Usage:  "lists the workflows that can be run by name, and the runs",
			Flags:  []cli.Flag{dirFlag(), jsonFlag()},
			Action: listWorkflows,
		}, {
			Name:      "watch",
			Usage:     "shows a run's agents and their logs (default: the project's newest)",
			ArgsUsage: "[RUN|NAME]",
			Flags:     []cli.Flag{dirFlag(), eventsFlag()},
			Action:    watchWorkflow,
		}},
	}
}

func eventsFlag() cli.Flag {
	return &cli.StringFlag{Name: "events", Usage: "prints events in this `format`, ag-ui, as they happen", Validator: func(format string) error {
		if format != "ag-ui" {
			return errors.New("the only format is ag-ui")
		}
		return nil
	}}
}

func projectAndStore(command *cli.Command) (string, workflow.Store, error) {
	project, err := existing("-dir", command.String("dir"), true)
	if err != nil {
		return "", "", err
	}
	store, err := workflow.UserStore()
	return project, store, err
}

func runWorkflow(ctx context.Context, command *cli.Command) error {
	if command.NArg() != 1 {
		return errors.New(`"drive workflow run" takes one workflow: its name or its file. "drive workflow list" shows the names.`)
	}
	project, store, err := projectAndStore(command)
	if err != nil {
		return err
	}
	in, err := inputs(command)
	if err != nil {
		return err
	}
	file, err := workflow.Find(command.Args().First(), project)
	if err != nil {
		return err
	}
	run := workflow.Record{Name: workflow.NameOf(file), File: file, Dir: project, Config: command.String("config"), Vars: in.Vars}
	plan, install, err := prepareWorkflow(ctx, command, &run)
	if err != nil {
		return err
	}
	attempt, err := store.Create(ctx, run)
	if err != nil {
		return err
	}
	return attend(ctx, command, store, attempt, func(ctx context.Context) error { return attempt.Run(ctx, plan, install, false) })
}

func resumeWorkflow(ctx context.Context, command *cli.Command) error {
	store, run, err := pickRun(command)
	if err != nil {
		return err
	}
	if _, err := existing("this run", run.Dir, true); err != nil {
		return err
	}
	plan, install, err := prepareWorkflow(ctx, command, &run)
	if err != nil {
		return err
	}
	attempt, err := store.Begin(ctx, run)
	if err != nil {
		return err
	}
	return attend(ctx, command, store, attempt, func(ctx context.Context) error { return attempt.Run(ctx, plan, install, true) })
}

func pickRun(command *cli.Command) (workflow.Store, workflow.Record, error) {
	project, store, err := projectAndStore(command)
	if err == nil && command.NArg() > 1 {
		err = fmt.Errorf("%q takes one run at most.", command.FullName())
	}
	if err != nil {
		return store, workflow.Record{}, err
	}
	run, err := store.Pick(command.Args().First(), project)
	return store, run, err
}

// prepareWorkflow makes sure that the run can start, and makes its paths absolute.
func prepareWorkflow(ctx context.Context, command *cli.Command, run *workflow.Record) (*engine.Plan, *opencode.Install, error) {
	plans, err := steps.Language().Plans(run.File, scenario.Inputs{Vars: run.Vars})
	if err != nil {
		return nil, nil, err
	}
	plan := plans[0]
	if problems := plan.WorkflowProblems(); len(problems) > 0 {
		return nil, nil, problems
	}
	for _, name := range slices.Sorted(maps.Keys(run.Vars)) {
		if known := plan.Keys("vars"); !slices.Contains(known, name) && scenario.Suggest(name, known) != "" {
			return nil, nil, fmt.Errorf("the workflow has no value called %q under \"vars\".%s", name, scenario.Suggest(name, known))
		}
	}
	if run.File, err = filepath.Abs(run.File); err == nil && run.Config != "" {
		run.Config, err = existing("-config", run.Config, false)
	}
	if err != nil {
		return nil, nil, err
	}
	install, err := findOpenCode(ctx, command)
	if err != nil {
		return nil, nil, err
	}
	if reason := plan.Skip(install); reason != "" {
		return nil, nil, plan.KeyPos("opencode").Problemf("this workflow is %s. Name another OpenCode with -opencode.", reason)
	}
	if problems := plan.Unsupported(install); len(problems) > 0 {
		return nil, nil, problems
	}
	sandbox.Sweep()
	return plan, install, nil
}

func listWorkflows(_ context.Context, command *cli.Command) error {
	project, store, err := projectAndStore(command)
	if err != nil {
		return err
	}
	named := workflow.All(project)
	runs, problems := store.Runs()
	if problems != nil {
		notef("drive: %v", problems)
	}
	if command.Bool("json") {
		return printJSON(map[string]any{"workflows": named, "runs": runs})
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	if len(named) == 0 {
		fmt.Fprintf(table, "There is no workflow in %s or ~/%[1]s.\n", scenario.WorkflowFolder)
	} else {
		fmt.Fprintln(table, "WORKFLOW\tFILE")
	}
	for _, each := range named {
		fmt.Fprintf(table, "%s\t%s\n", each.Name, report.Flat(each.File))
	}
	if len(runs) > 0 {
		fmt.Fprintln(table, "\nRUN\tWORKFLOW\tSTATE\tSTARTED\tFOLDER")
	}
	for _, run := range runs {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", run.ID, report.Flat(run.Name), run.State, run.Started.Local().Format("2006-01-02 15:04"), report.Flat(run.Dir))
	}
	return table.Flush()
}
