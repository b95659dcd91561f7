package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"drive/engine/events"
	"drive/scenario"
)

// Play runs a scenario from start to end.
func Play(ctx context.Context, plan *Plan, options Options) events.Result {
	if reason := plan.Skip(options.Install); reason != "" {
		result := plan.Result(events.Skipped)
		result.Reason = newSecrets(plan.Secrets).hide(reason)
		return result
	}
	start := time.Now()
	b, err := Open(ctx, plan, options)
	launched := err == nil
	if launched {
		err = b.DoAll(ctx, plan.Steps)
	}
	if err == nil {
		err = b.Finish(ctx)
	}
	result, failures := plan.Result(events.Interrupted), scenario.Problems(nil)
	if ctx.Err() == nil {
		result.Status, failures = b.verdict(launched, err)
	}
	b.describe(&result, failures)
	if failures := b.closeAndExport(ctx, result.Status == events.Passed); len(failures) > 0 {
		if b.addFailures(&result, failures); result.Status != events.Interrupted {
			result.Status, result.Reason = events.Failed, ""
		}
	}
	result.Artifacts, result.Duration = b.artifacts, time.Since(start).Milliseconds()
	return result
}

// verdict weighs the error of the steps with the goldens and expectFailure, and updates the goldens.
func (b *Branch) verdict(launched bool, err error) (events.Status, scenario.Problems) {
	failures := slices.Concat(b.goldens.failures, problemsOf(err))
	status := events.Passed
	if known := b.Header.ExpectFailure; known != nil {
		status = events.KnownFailure
		pos := b.Plan.KeyPos("expectFailure")
		if len(failures) == 0 {
			return events.Failed, scenario.Problems{pos.Problemf(`the scenario passed, though it was expected to fail. If the bug is fixed, remove "expectFailure".`)}
		}
		if slices.ContainsFunc(failures, func(p *scenario.Problem) bool { return !strings.Contains(p.Message, known.Contains) }) {
			return events.Failed, append(failures, pos.Problemf("the scenario failed, but not with a message that contains %q. This may be another bug than the known one.", known.Contains))
		}
	} else if len(failures) > 0 {
		status = events.Failed
	}
	var goldenErr error
	if status != events.Failed {
		goldenErr = b.goldens.commit()
	}
	if launched && err == nil && goldenErr == nil {
		goldenErr = b.goldens.sweep()
	}
	if goldenErr != nil {
		return events.Failed, append(failures, b.Plan.KeyPos().Problemf("%v", goldenErr))
	}
	return status, failures
}
