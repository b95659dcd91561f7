package engine

import (
	"context"
	"slices"
	"sync/atomic"

	"drive/engine/model"
	"drive/engine/opencode"
)

// typedHold is for the first command that is typed after "!" and is not among the earlier ones.
type typedHold struct {
	job     *model.HeldJob
	earlier []opencode.TypedCommand
	// command is kept once it is known, since its session may be deleted.
	command atomic.Pointer[opencode.TypedCommand]
}

func (h *typedHold) couldBe(command opencode.TypedCommand) bool {
	return !slices.ContainsFunc(h.earlier, func(c opencode.TypedCommand) bool { return c.Name == command.Name })
}

// HoldTypedCommand keeps the next command that is typed after "!" from ending until it is released.
func (b *Branch) HoldTypedCommand(ctx context.Context, name string) error {
	client, err := b.API()
	if err != nil {
		return err
	}
	if holds := b.listTypedHolds(); len(holds) > 0 {
		if _, err := b.awaitHeldCommand(ctx, client, holds[len(holds)-1].job); err != nil {
			return err
		}
	}
	b.catchUp(ctx, restLimit, stillLooks, b.openTUIs(), b.Model.Trickling) // The last step's command may be on its way.
	earlier, err := client.TypedCommands(ctx)
	if err != nil {
		return err
	}
	job := &model.HeldJob{JobHold: model.JobHold{Name: name, Origin: b.Pos()}, Typed: true}
	b.Model.HoldCommand(opencode.NextTyped, job)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.typedHolds = append(b.typedHolds, &typedHold{job: job, earlier: earlier})
	return nil
}

func (r *Run) listTypedHolds() []*typedHold {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.typedHolds)
}

// heldCommands has the command of each hold that has got one.
func (r *Run) heldCommands(ctx context.Context, client *opencode.Client) (map[*model.HeldJob]opencode.TypedCommand, error) {
	held := map[*model.HeldJob]opencode.TypedCommand{}
	for _, hold := range r.listTypedHolds() {
		if hold.command.Load() == nil {
			commands, err := client.TypedCommands(ctx)
			if err != nil {
				return nil, err
			}
			if i := slices.IndexFunc(commands, hold.couldBe); i >= 0 {
				hold.command.Store(&commands[i])
			}
		}
		if command := hold.command.Load(); command != nil {
			held[hold.job] = *command
		}
	}
	return held, nil
}

func (b *Branch) awaitHeldCommand(ctx context.Context, client *opencode.Client, job *model.HeldJob) (command opencode.TypedCommand, err error) {
	err = b.Poll(ctx, func() error {
		held, err := b.heldCommands(ctx, client)
		if command = held[job]; err != nil || command.Name != "" {
			return err
		}
		return NotYetf(`no command was typed after "holdCommand: %s". Follow that with one, as in: submit: "!make"`, job.Name)
	})
	return command, err
}
