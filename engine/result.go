package engine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"drive/engine/events"
	"drive/engine/render"
	"drive/scenario"
)

// Result is the plan's result before it has run: it says only which scenario this is.
func (p *Plan) Result(status events.Status) events.Result {
	result := events.Result{Name: p.Name, Description: p.Header.Description, Tags: slices.Clone(p.Header.Tags), File: p.Path, Variant: p.Variant, Status: status}
	rewriteStrings(&result, newSecrets(p.Secrets).hide)
	return result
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
		keep(tui.fileStem(), tui.stderr.String())
		file := filepath.Join(r.options.Out, tui.fileStem()+".last.png")
		if renderer := r.options.Renderer; failed && render.WritePNG(file, renderer.Image(r.Public(tui.Screen()))) == nil {
			r.addArtifact(events.Screenshot, file)
		}
	}
}

// FailureFiles are the patterns of the files that only a failure leaves in a run's output folder.
var FailureFiles = []string{"*.expected.png", "*.difference.png", "tui-*.last.png", "tui-*.log", "server.log"}

func (r *Run) addArtifact(kind events.ArtifactKind, path string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.artifacts = append(r.artifacts, events.Artifact{Kind: kind, Path: path})
}

func (r *Run) saveFile(kind events.ArtifactKind, path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	r.addArtifact(kind, path)
	return os.WriteFile(path, content, 0o644)
}
