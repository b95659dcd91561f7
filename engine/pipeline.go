package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"drive/scenario"
)

// Pipeline does the steps for each item, so many items at once, and gives each one's last value in the items' order.
// An item that fails gives {__error: message}, or with failFast interrupts the others and fails the pipeline.
func (b *Branch) Pipeline(ctx context.Context, items []any, steps []scenario.Step, atOnce int, failFast bool) ([]any, error) {
	values, place := make([]any, len(items)), b.nextPlace()
	going, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var failure error
	var first sync.Once
	work := func(index int) {
		item := &Branch{
			Run: b.Run, Scope: b.Scope.With("item", items[index]).With("index", index), step: b.step, depth: b.depth, sessions: b.sessions,
			path: fmt.Sprintf("%s[%d].", place, index), item: fmt.Sprintf("%s[%d] ", b.item, index),
		}
		switch err := item.DoAll(going, steps); {
		case err == nil:
			values[index] = item.value
		case going.Err() != nil: // It was interrupted.
		case failFast || b.ctx.Err() != nil || b.workflow == nil && !item.agentFailed:
			first.Do(func() { failure, b.agentFailed = inItem(index, err), item.agentFailed })
			stop(errOtherItem)
		default:
			values[index] = map[string]any{"__error": b.secrets.hideIn(err)[0].Message}
		}
	}
	var workers sync.WaitGroup
	var taken atomic.Int64
	for range min(atOnce, len(items)) {
		workers.Go(func() {
			for index := int(taken.Add(1)) - 1; index < len(items) && going.Err() == nil; index = int(taken.Add(1)) - 1 {
				work(index)
			}
		})
	}
	workers.Wait()
	return values, cmp.Or(failure, context.Cause(going))
}

var errOtherItem = errors.New("another item of the pipeline has failed.")

func inItem(index int, err error) error {
	problem := problemsOf(err)[0]
	return problem.Pos.Problemf("%s\nThis is in item %d of the pipeline, counted from 0.", problem.Message, index)
}
