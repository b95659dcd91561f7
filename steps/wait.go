package steps

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"drive/engine"
	"drive/engine/terminal"
	"drive/engine/wake"
)

var waitFor = onScreen(engine.Spec{
	Name:    "waitFor",
	Summary: "Waits until the target is on the screen.",
	Example: "waitFor: Production is live.",
}, func(ctx context.Context, b *engine.Branch, tui *engine.TUI, t target) error {
	present := func() error { return t.present(b, tui) }
	if t.Count > 0 {
		return pollSettled(ctx, b, present) // On the way to three, there are two.
	}
	return t.await(ctx, b, present)
})

// await polls for a semantic target, whose state can change without any output.
func (t target) await(ctx context.Context, b *engine.Branch, check func() error) error {
	if t.used() {
		return b.Poll(ctx, check)
	}
	return b.Await(ctx, check)
}

// showsOn tests a past or passing screen, for which there are no nodes.
func (t target) showsOn(tui *engine.TUI) func(*terminal.Screen) bool {
	return func(screen *terminal.Screen) bool { return len(t.matches(sight{tui: tui, screen: screen})) > 0 }
}

// watch notes the target even if it shows for only one frame.
func (t target) watch(tui *engine.TUI) (seen *atomic.Bool, stop func()) {
	seen, shows := &atomic.Bool{}, t.showsOn(tui)
	return seen, tui.Watch(func(screen *terminal.Screen) {
		if !seen.Load() && shows(screen) {
			seen.Store(true)
		}
	})
}

type goneOptions struct{ target }

func (o goneOptions) Validate() error { return o.validateUnwanted() }

// showedBefore reports whether the target was ever on the screen. Past screens
// and past nodes are kept apart, so its words and its node are sought one by one.
func (o goneOptions) showedBefore(ctx context.Context, tui *engine.TUI) (bool, error) {
	words := o.target
	if o.used() {
		if had := slices.ContainsFunc(tui.PastNodes(), o.fits); !had || !o.hasWords() {
			return had, nil
		}
		words.semantics, words.Nth = semantics{}, 0
	}
	if shows := words.showsOn(tui); !shows(tui.Screen()) {
		return tui.EverShowed(ctx, shows)
	}
	return true, nil
}

func (o goneOptions) Plan(s *engine.Survey) {
	if o.target.Plan(s); o.used() {
		s.Add(engine.RecallsNodes)
	}
}

var waitForGone = onScreen(engine.Spec{
	Name:    "waitForGone",
	Summary: "Waits until the target has left the screen. It must have been there at some time, so a misspelt one fails.",
	Example: "waitForGone: Permission required",
}, func(ctx context.Context, b *engine.Branch, tui *engine.TUI, o goneOptions) error {
	seen, stop := o.watch(tui)
	defer stop()
	showed, err := o.showedBefore(ctx, tui)
	if err != nil {
		return err
	}
	if showed {
		seen.Store(true)
	}
	gone := func() error {
		s, err := o.look(tui)
		switch {
		case err != nil:
			return err
		case len(o.matches(s)) > 0:
			seen.Store(true)
			return engine.NotYetf("%s is still on the screen.", o.describe(b))
		case !seen.Load():
			return engine.NotYetf("%s has never been on the screen, so it cannot go. Check its spelling; to check that it is not there, use \"expectAbsent\".", o.describe(b))
		}
		return nil
	}
	return o.await(ctx, b, func() error {
		// Text can vanish for a frame while it is drawn anew.
		return cmp.Or(gone(), tui.Rest(ctx), gone())
	})
})

type absentOptions struct {
	target
	For time.Duration `opt:"for" doc:"How long it must then stay away."`
}

func (o absentOptions) Validate() error { return o.validateUnwanted() }

var expectAbsent = onScreen(engine.Spec{
	Name:    "expectAbsent",
	Summary: "Checks that the target is not on the screen once that has settled.",
	Example: "expectAbsent: {text: Error, for: 1s}",
	Traits:  engine.Unhurried,
}, func(ctx context.Context, b *engine.Branch, tui *engine.TUI, o absentOptions) error {
	if err := o.awaitSomething(ctx, b, tui); err != nil {
		return err
	}
	seen, stop := o.watch(tui)
	defer stop()
	for end := time.Now().Add(o.For); ; {
		s, err := o.look(tui)
		if err != nil {
			return err
		}
		if matches := o.matches(s); len(matches) > 0 {
			return b.Explain(fmt.Errorf("%s is on the screen, and should not be.%s", o.describe(b), listMatches(b, s.screen, matches)))
		}
		if seen.Load() {
			return b.Explain(fmt.Errorf("%s showed for a moment, and should not have.", o.describe(b)))
		}
		if time.Now().After(end) {
			return nil
		}
		if err := wake.Sleep(ctx, min(time.Until(end), 50*time.Millisecond)); err != nil {
			return err
		}
	}
})

// awaitSomething waits for a settled screen on which the target's absence means something.
func (t target) awaitSomething(ctx context.Context, b *engine.Branch, tui *engine.TUI) error {
	ctx, cancel := b.Limit(ctx)
	defer cancel()
	if err := b.Await(ctx, func() error {
		screen := tui.Screen()
		if strings.TrimSpace(screen.String()) == "" {
			return engine.NotYetf("the screen is empty, so there is nothing to check.")
		}
		if prompt, _ := tui.Prompt(screen); t.In == "prompt" && prompt.Empty() {
			return engine.NotYetf("there is no prompt box on the screen to look in.")
		}
		return nil
	}); err != nil {
		return err
	}
	_, err := b.Settle(ctx, engine.Stalled)
	return err
}

var waitForIdle = engine.Define(engine.Spec{
	Name:    "waitForIdle",
	Summary: "Waits until OpenCode has finished its turn or waits for the user, and the screen is still.",
	Example: "waitForIdle",
}, func(ctx context.Context, b *engine.Branch, _ struct{}) error {
	return b.SettleTurn(ctx, engine.Idle)
})

type exitOptions struct {
	Code int `opt:"code,short" min:"0" max:"255" default:"0" doc:"The exit code that it must end with."`
}

var waitForExit = engine.Define(engine.Spec{
	Name:    "waitForExit",
	Summary: "Waits until the TUI or program has ended. Without this step, an exit fails the scenario. OpenCode's server goes on with its turn, but the scenario's end no longer waits for that.",
	Example: "waitForExit: 0",
	Traits:  engine.UsesScreen | engine.ExpectsExit,
}, func(ctx context.Context, b *engine.Branch, o exitOptions) error {
	return b.AwaitExit(ctx, o.Code)
})

type sleepOptions struct {
	Duration time.Duration `opt:"duration,short,required" doc:"How long."`
}

var sleep = engine.Define(engine.Spec{
	Name:    "sleep",
	Summary: "Lets time pass. Every step waits for what it needs, so this is only for a scenario about time, or for the pace of a video.",
	Example: "sleep: 500ms",
	Traits:  engine.Unhurried | engine.InWorkflows,
}, func(ctx context.Context, _ *engine.Branch, o sleepOptions) error {
	return wake.Sleep(ctx, o.Duration)
})

// pollSettled is for a check that could be true only in passing: it must still hold once things have settled.
func pollSettled(ctx context.Context, b *engine.Branch, check func() error) error {
	return b.Poll(ctx, func() error {
		if err := check(); err != nil {
			return err
		}
		if err := b.SettleTurn(ctx, engine.Stalled); err != nil {
			return err
		}
		return check()
	})
}
