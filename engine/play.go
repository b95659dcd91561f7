package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"drive/engine/events"
	"drive/engine/model"
	"drive/scenario"
)

// Result is the plan's result before it has run: it says only which scenario this is.
func (p *Plan) Result(status events.Status) events.Result {
	result := events.Result{Name: p.Name, Description: p.Header.Description, Tags: slices.Clone(p.Header.Tags), File: p.Path, Variant: p.Variant, Status: status}
	rewriteStrings(&result, newSecrets(p.Secrets).hide)
	return result
}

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
	if failures := b.closeAndExport(ctx, result.Status); len(failures) > 0 {
		if b.addFailures(&result, failures); result.Status != events.Interrupted {
			result.Status, result.Reason = events.Failed, ""
		}
	}
	result.Artifacts, result.Duration = b.artifacts, time.Since(start).Milliseconds()
	return result
}

// Finish makes the checks at a scenario's end, once nothing more is going to happen.
func (b *Branch) Finish(ctx context.Context) error {
	last := b.Plan.Steps[len(b.Plan.Steps)-1].Pos
	if err := b.awaitEnd(ctx); err != nil {
		if cause := context.Cause(b.ctx); cause != nil {
			err = cause
		}
		return b.place(last, fmt.Errorf("after this last step, %w", err))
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

func (r *Run) unanswered(request *model.Request) string {
	who := "A request"
	if request.Subagent {
		who = "A subagent's request"
	}
	if r.Model.Looping(request) {
		return fmt.Sprintf(`%s goes unanswered, because a "serve" step has answered with a tool call again and again. Give that step a "when", and serve another reply for the tool's result, which is: %s`, who, r.Quote(request.News()))
	}
	return fmt.Sprintf(`%s is waiting for the model, and no reply fits it. Add a "queue" step for it. It says: %s`, who, r.Quote(request.News()))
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

// problemsOf flattens an error whose every leaf has a position.
func problemsOf(err error) scenario.Problems {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all scenario.Problems
		for _, each := range joined.Unwrap() {
			all = append(all, problemsOf(each)...)
		}
		return all
	}
	if problem, ok := errors.AsType[*scenario.Problem](err); ok {
		return scenario.Problems{problem}
	}
	return nil
}

func (r *Run) addFailures(result *events.Result, failures scenario.Problems) {
	for _, failure := range failures {
		summary, _, _ := strings.Cut(failure.Message, "\n")
		public := events.Failure{File: failure.Pos.File, Line: failure.Pos.Line, Column: failure.Pos.Column, Summary: summary, Text: failure.Error()}
		rewriteStrings(&public, r.secrets.hide)
		result.Failures = append(result.Failures, public)
	}
}

// describe fills in a result from the run, without any secret.
func (r *Run) describe(result *events.Result, failures scenario.Problems) {
	r.addFailures(result, failures)
	if result.Status == events.KnownFailure {
		result.Reason = r.Header.ExpectFailure.Reason
	}
	if r.host != nil {
		result.RefusedHosts = r.host.box.RefusedHosts()
		r.keepLogs(result.Status == events.Failed)
	}
	if r.look != nil {
		result.Compatibility = &events.Compatibility{Version: r.options.Install.Version, Semantics: slices.ContainsFunc(r.allTUIs(), func(t *TUI) bool { return t.socket.Load() != nil })}
	}
	result.Reason, result.Events = r.secrets.hide(result.Reason), r.Log.Events()
	rewriteStrings(&result.RefusedHosts, r.secrets.hide)
}

// keepLogs adds the processes' logs to a trace and, after a failure, saves them and the last screens.
func (r *Run) keepLogs(failed bool) {
	keep := func(source, text string) {
		if text = r.secrets.hide(text); text == "" {
			return
		}
		if r.options.Trace {
			r.Log.Add(events.Event{Output: &events.LogOutput{Source: source, Text: text}})
		}
		if failed {
			_ = r.saveFile(events.LogFile, filepath.Join(r.options.Out, source+".log"), []byte(text)) // The failure matters more than its log.
		}
	}
	keep("server", r.host.log())
	for _, tui := range r.allTUIs() {
		keep("tui-"+tui.Name, tui.stderr.String())
		file := filepath.Join(r.options.Out, "tui-"+tui.Name+".last.png")
		if renderer := r.options.Renderer; failed && renderer.WritePNG(file, renderer.Image(r.Public(tui.Screen()))) == nil {
			r.addArtifact(events.Screenshot, file)
		}
	}
}

// FailureFiles are the patterns of the files that only a failure leaves in a run's output folder.
var FailureFiles = []string{"*.expected.png", "*.difference.png", "tui-*.last.png", "tui-*.log", "server.log"}
