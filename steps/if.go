package steps

import (
	"context"
	"errors"
	"time"

	"drive/engine"
	"drive/scenario"
)

type ifOptions struct {
	Appears target          `opt:"appears,required" doc:"What to look for."`
	Within  time.Duration   `opt:"within" doc:"How long to wait for it. Without this, the settled screen decides."`
	Then    []scenario.Step `opt:"then" doc:"The steps if it appears."`
	Else    []scenario.Step `opt:"else" doc:"The steps if it does not."`
}

func (o ifOptions) Validate() error {
	if len(o.Then)+len(o.Else) == 0 {
		return errors.New(`this "if" does nothing. Add steps under "then" or "else"`)
	}
	return nil
}

func (o ifOptions) Plan(s *engine.Survey) { o.Appears.Plan(s) }

var ifAppears = onScreen(engine.Spec{
	Name:    "if",
	Summary: "Does one list of steps or another, by whether something appears. There can be no screenshot or report inside it.",
	Example: "if:\n  appears: Permission required\n  within: 2s\n  then:\n    - click: Allow once",
	Traits:  engine.Unhurried | engine.Branches,
}, func(ctx context.Context, b *engine.Branch, tui *engine.TUI, o ifOptions) error {
	appeared, err := o.decide(ctx, b, tui)
	switch {
	case err != nil:
		return err
	case appeared:
		return b.DoAll(ctx, o.Then)
	}
	return b.DoAll(ctx, o.Else)
})

// decide takes only "not there" for a no. Any other error fails the scenario.
func (o ifOptions) decide(ctx context.Context, b *engine.Branch, tui *engine.TUI) (appeared bool, err error) {
	if o.Within == 0 {
		if err := o.Appears.awaitSomething(ctx, b, tui); err != nil {
			return false, err
		}
	}
	end := time.Now().Add(b.Scale(o.Within))
	err = b.Poll(ctx, func() error {
		err := o.Appears.present(b, tui)
		if appeared = err == nil; errors.As(err, new(engine.NotYet)) && !time.Now().Before(end) {
			return nil
		}
		return err
	})
	return appeared, err
}
