package engine_test

import (
	"context"
	"errors"
	"testing"

	"drive/engine"
	"drive/engine/terminal"
)

func TestLookingThroughPastScreensEndsWithItsStep(t *testing.T) {
	stopped := errors.New("stopped")
	lookBack := engine.Define(engine.Spec{Name: "lookBack"}, func(ctx context.Context, b *engine.Branch, _ struct{}) error {
		tui, err := b.TUI()
		if err != nil {
			return err
		}
		ctx, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		if _, err := tui.EverShowed(ctx, func(*terminal.Screen) bool { stop(stopped); return false }); !errors.Is(err, stopped) {
			t.Errorf("it went on after the first screen, and gave %v", err)
		}
		return nil
	})
	mustPass(t, play(t, with(lookBack), write(t, "program: seq 20000; exec cat\nsteps:\n  - waitFor: \"20000\"\n  - lookBack\n"), options(t)))
}
