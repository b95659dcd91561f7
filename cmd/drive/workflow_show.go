package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"
	"golang.org/x/sync/errgroup"
	"golang.org/x/term"

	"drive/cmd/drive/internal/workflow"
	"drive/engine/report"
	"drive/engine/verbatim"
)

// canView reports whether a person is at a terminal on which nothing else is printed meanwhile.
func canView(command *cli.Command) bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" && !command.IsSet("events")
}

// attend shows an attempt while work does it, and prints its output.
func attend(ctx context.Context, command *cli.Command, store workflow.Store, attempt *workflow.Attempt, work func(context.Context) error) error {
	run, lasting := attempt.Record(), context.WithoutCancel(ctx)
	notef("%s: run %s", report.Flat(run.Name), run.ID)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var group errgroup.Group
	if workflow.WantsSpans() {
		if spans, err := workflow.NewSpans(ctx, run, os.Stderr); err != nil {
			notef("drive: no spans will be exported: %v.", err)
		} else {
			group.Go(func() error { return store.Show(lasting, run, spans) })
		}
	}
	if command.IsSet("events") {
		group.Go(func() error { return store.Show(lasting, run, workflow.NewAGUI(os.Stdout, run)) })
	}
	group.Go(func() error {
		defer stop()
		return work(ctx)
	})
	lines := &workflow.Lines{Out: os.Stderr}
	if canView(command) {
		err := store.View(ctx, run)
		if errors.Is(err, workflow.ErrInterrupted) {
			stop()
		}
		lines.OnlyTrouble = ctx.Err() != nil // Else the user has left the view, or there can be none.
	}
	group.Go(func() error { return store.Show(lasting, run, lines) })
	err := group.Wait()
	outcome := conclude(command, attempt.Record())
	if err != nil {
		notef("drive: %v", err)
		return errFailed
	}
	return outcome
}

// conclude prints the output of a run that has ended, unless its events have it.
func conclude(command *cli.Command, run workflow.Record) error {
	if run.State != workflow.Done {
		return errFailed
	}
	if command.IsSet("events") {
		return nil
	}
	text, err := verbatim.File(run.Output)
	if err == nil {
		_, err = fmt.Print(report.Safe(string(text)))
	}
	return err
}

func watchWorkflow(ctx context.Context, command *cli.Command) error {
	store, run, err := pickRun(command)
	if err != nil {
		return err
	}
	if canView(command) {
		if err := store.View(ctx, run); ctx.Err() == nil && !errors.Is(err, workflow.ErrInterrupted) {
			return err
		}
		return nil
	}
	var display workflow.Display = &workflow.Lines{Out: os.Stderr}
	if command.IsSet("events") {
		display = workflow.NewAGUI(os.Stdout, run)
	}
	if err = store.Show(ctx, run, display); err == nil {
		run, err = store.Read(run.ID)
	}
	if err != nil && ctx.Err() == nil {
		return err
	}
	return conclude(command, run)
}
