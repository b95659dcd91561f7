package engine_test

import (
	"context"
	"strings"
	"syscall"
	"testing"

	"drive/engine"
)

func TestAnUnansweredSocketFailsEvenInsideIf(t *testing.T) {
	language := with(engine.Define(engine.Spec{Name: "freeze"}, func(_ context.Context, b *engine.Branch, _ struct{}) error {
		tui, _ := b.TUI()
		return syscall.Kill(tui.Pid(), syscall.SIGSTOP)
	}))
	impatient := options(t)
	impatient.TimeScale = 0.3
	result := play(t, language, write(t, `steps:
  - freeze
  - if:
      appears: {role: dialog}
      within: 100ms
      else: [{sleep: 1ms}]
`), impatient)
	if len(result.Failures) != 1 || result.Failures[0].Line != 3 || !strings.Contains(result.Failures[0].Summary, "did not answer on its semantic socket") {
		t.Errorf("got %s: %+v", result.Status, result.Failures)
	}
}
