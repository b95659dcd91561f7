package suite

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/sync/errgroup"

	"drive/engine"
	"drive/engine/events"
	"drive/engine/report"
)

// Suite is a run of many scenarios.
type Suite struct {
	Plans []*engine.Plan
	// Options are every scenario's, but for Out and Observe.
	Options engine.Options
	Out     *Output
	// Parallel scenarios run at once. Each runs Count times, and a failed run up to Retries times more.
	Parallel, Count, Retries int
	// FailFast starts no scenario after one has failed.
	FailFast bool
	// Rerun is the command, without a file, that runs a scenario as this suite does.
	Rerun     []string
	Console   *report.Console
	Reporters []report.Reporter

	failed atomic.Bool
	mu     sync.Mutex
	err    error
}

// Run plays the scenarios and gives every one's result to the reporters, also
// when ctx ends. The error is a reporter's.
func (s *Suite) Run(ctx context.Context) (passed bool, err error) {
	var group errgroup.Group
	group.SetLimit(s.Parallel)
	for _, batch := range s.batches() {
		for range s.Count {
			for _, plan := range batch {
				group.Go(func() error {
					s.report(s.play(ctx, plan))
					return nil
				})
			}
		}
	}
	_ = group.Wait()
	return !s.failed.Load(), s.err
}

// batches puts the scenarios that need a server of their own last, since each ends a warm one to make room.
func (s *Suite) batches() (batches [2][]*engine.Plan) {
	for _, plan := range s.Plans {
		if s.Options.Pool != nil && plan.UsesOpenCode() && !plan.SharesServer() {
			batches[1] = append(batches[1], plan)
		} else {
			batches[0] = append(batches[0], plan)
		}
	}
	return batches
}

func (s *Suite) play(ctx context.Context, plan *engine.Plan) events.Result {
	if ctx.Err() != nil || s.FailFast && s.failed.Load() {
		return plan.Result(events.Interrupted)
	}
	var earlier []events.Result
	result := s.attempt(ctx, plan)
	for result.Status == events.Failed && len(earlier) < s.Retries && ctx.Err() == nil {
		earlier = append(earlier, result)
		result = s.attempt(ctx, plan)
	}
	if result.Earlier = earlier; earlier != nil && (result.Status == events.Passed || result.Status == events.KnownFailure) {
		result.Status = events.Flaky
	}
	result.Rerun = s.rerun(plan)
	return result
}

func (s *Suite) attempt(ctx context.Context, plan *engine.Plan) events.Result {
	options := s.Options
	observe, end := s.Console.Begin(plan.Result(""))
	defer end()
	options.Observe, options.Out = observe, s.Out.Folder(plan)
	return engine.Play(ctx, plan, options)
}

func (s *Suite) rerun(plan *engine.Plan) string {
	words := slices.Clone(s.Rerun)
	if plan.Variant != "" {
		words = append(words, "-run", "^"+regexp.QuoteMeta(plan.Variant)+"$")
	}
	return shellescape.QuoteCommand(append(words, plan.Path))
}

func (s *Suite) report(result events.Result) {
	if result.Status.FailsRun() {
		s.failed.Store(true)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, reporter := range s.Reporters {
		s.err = cmp.Or(s.err, reporter.Add(result))
	}
}
