package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"drive/scenario"
)

// Finish makes the checks at a scenario's end, once nothing more is going to happen.
func (b *Branch) Finish(ctx context.Context) error {
	last := b.Plan.Steps[len(b.Plan.Steps)-1].Pos
	if err := b.awaitEnd(ctx); err != nil {
		if cause := context.Cause(b.ctx); cause != nil {
			err = cause
		}
		return place(last, fmt.Errorf("after this last step, %w", err))
	}
	var failures []error
	for _, request := range b.Model.Waiting() {
		failures = append(failures, last.Problemf("the scenario ends here, and the model has not answered everything.\n%s", b.unanswered(request)))
	}
	for _, call := range b.Tools.Open() {
		pos, missing := b.Plan.KeyPos("tools"), `"take: `+call.Tool+`", then `
		if i := slices.IndexFunc(b.Taken, func(taken TakenCall) bool { return taken.Call == call }); i >= 0 {
			pos, missing = b.Taken[i].Pos, ""
		} else if scripted, ok := b.Model.Origin(call.ID).(scenario.Pos); ok {
			pos = scripted
		}
		failures = append(failures, pos.Problemf(`this call of %s never got its result. Add %s"succeed" or "fail".`+"\nIts input: %s", call.Tool, missing, b.Clip(call.InputJSON())))
	}
	for _, check := range b.endChecks {
		failures = append(failures, check())
	}
	return errors.Join(failures...)
}

func (b *Branch) awaitEnd(ctx context.Context) error {
	ctx, cancel := b.limit(ctx, b.Header.Timeout)
	defer cancel()
	if _, err := b.Settle(ctx, ended); err != nil {
		return err
	}
	if err := b.unexpectedExit(); err != nil {
		return err
	}
	return cmp.Or(context.Cause(b.ctx), b.checkLoaded(ctx))
}
