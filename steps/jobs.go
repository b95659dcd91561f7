package steps

import (
	"context"

	"drive/engine"
)

type waitForJobsOptions struct {
	Count int `opt:"count,short" default:"1" min:"1" doc:"How many must have ended since the scenario began."`
}

var waitForJobs = engine.Define(engine.Spec{
	Name:    "waitForJobs",
	Summary: "Waits until commands or subagents that ran in the background have ended. The model hears of that with its next request.",
	Example: "waitForJobs: 1",
	Traits:  engine.UsesServer | engine.UsesV2,
}, func(ctx context.Context, b *engine.Branch, o waitForJobsOptions) error {
	return b.Poll(ctx, func() error {
		jobs, _, err := b.EndedJobs(ctx)
		if err != nil || len(jobs) >= o.Count {
			return err
		}
		return engine.NotYetf(`only %d of %d jobs in the background have ended. A call starts one with "background: true" in its input.`, len(jobs), o.Count)
	})
})

type holdCommandOptions struct {
	Name string `opt:"name,short,required,nonempty" doc:"The name for the release."`
}

func (o holdCommandOptions) Plan(s *engine.Survey) { s.Declare(holdName, o.Name) }

var holdCommand = engine.Define(engine.Spec{
	Name:    "holdCommand",
	Summary: `Keeps the next command that is typed after "!" from ending until a release. It then counts as a job for waitForJobs and afterJobs.`,
	Example: "holdCommand: make",
	Traits:  engine.UsesServer | engine.UsesV2,
}, func(ctx context.Context, b *engine.Branch, o holdCommandOptions) error {
	return b.HoldTypedCommand(ctx, o.Name)
})
