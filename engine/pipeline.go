package engine

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"drive/scenario"
)

// Pipeline does the steps for each item, so many items at once, and gives each one's last value in the items' order.
// An item that fails gives {__error: message}, or with failFast interrupts the others and fails the pipeline.
func (b *Branch) Pipeline(ctx context.Context, items []any, steps []scenario.Step, atOnce int, failFast bool) ([]any, error) {
	values, own := make([]any, len(items)), b.nextPlace()
	going, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var workers errgroup.Group
	workers.SetLimit(atOnce)
	work := func(index int) error {
		if going.Err() != nil {
			return nil
		}
		item := &Branch{
			Run: b.Run, Scope: b.Scope.With("item", items[index]).With("index", index), step: b.step, depth: b.depth, sessions: b.sessions,
			path: fmt.Sprintf("%s[%d].", own, index), item: fmt.Sprintf("%s[%d] ", b.item, index),
		}
		switch err := item.DoAll(going, steps); {
		case err == nil:
			values[index] = item.value
		case going.Err() != nil: // It was interrupted.
		case failFast || b.ctx.Err() != nil || b.workflow == nil && !item.agentFailed:
			stop(errOtherItem)
			return itemFailure{inItem(index, err), item.agentFailed}
		default:
			values[index] = map[string]any{"__error": b.secrets.hideIn(err)[0].Message}
		}
		return nil
	}
	for index := range items {
		workers.Go(func() error { return work(index) })
	}
	if failure, failed := errors.AsType[itemFailure](workers.Wait()); failed {
		b.agentFailed = failure.ofAgent
		return values, failure.error
	}
	return values, context.Cause(going)
}

type itemFailure struct {
	error
	ofAgent bool
}

var errOtherItem = errors.New("another item of the pipeline has failed.")

func inItem(index int, err error) error {
	problem := problemsOf(err)[0]
	return problem.Pos.Problemf("%s\nThis is in item %d of the pipeline, counted from 0.", problem.Message, index)
}
