package engine_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"drive/engine"
	"drive/engine/events"
	"drive/engine/opencode"
	"drive/engine/render"
	"drive/scenario"
	"drive/steps"
)

var install = sync.OnceValues(func() (*opencode.Install, error) {
	return opencode.Find(context.Background(), os.Getenv("DRIVE_OPENCODE"), "")
})

// options are for a run on the real OpenCode 2 that leaves goldens alone.
func options(t *testing.T) engine.Options {
	t.Helper()
	if os.Getenv("DRIVE_OPENCODE") == "" {
		t.Fatal(`DRIVE_OPENCODE is not set; run "make test"`)
	}
	found, err := install()
	if err != nil {
		t.Fatal(err)
	}
	renderer, err := render.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	return engine.Options{Install: found, Renderer: renderer, Out: t.TempDir(), Goldens: engine.SaveOnly}
}

// with is the language with one step added or replaced.
func with(step engine.Step) *engine.Language {
	others := slices.DeleteFunc(steps.All(), func(s engine.Step) bool { return s.Name == step.Name })
	return engine.NewLanguage(append(others, step))
}

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "scenario.yaml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func play(t *testing.T, language *engine.Language, path string, options engine.Options) events.Result {
	t.Helper()
	plans, err := language.Plans(path, scenario.Inputs{})
	if err != nil {
		t.Fatal(err)
	}
	return engine.Play(t.Context(), plans[0], options)
}

func mustPass(t *testing.T, result events.Result) {
	t.Helper()
	for _, failure := range result.Failures {
		t.Error(failure.Text)
	}
	if result.Status != events.Passed {
		t.Fatalf("%s: %s", result.Name, result.Status)
	}
}
