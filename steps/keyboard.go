package steps

import (
	"context"
	"time"

	"drive/engine"
	"drive/engine/terminal"
	"drive/engine/wake"
)

// onScreen defines a step that acts on the current TUI.
func onScreen[O any](spec engine.Spec, run func(context.Context, *engine.Branch, *engine.TUI, O) error) engine.Step {
	spec.Traits |= engine.UsesScreen
	return engine.Define(spec, func(ctx context.Context, b *engine.Branch, o O) error {
		tui, err := b.TUI()
		if err != nil {
			return err
		}
		return run(ctx, b, tui, o)
	})
}

type textOptions struct {
	Text string `opt:"text,short,required,nonempty" doc:"The text."`
}

var submit = onScreen(engine.Spec{
	Name:    "submit",
	Summary: "Types the text and presses Enter, without waiting for an answer. Newlines and tabs stay in the one message.",
	Example: "submit: What does this project do?",
}, func(ctx context.Context, _ *engine.Branch, tui *engine.TUI, o textOptions) error {
	return tui.Submit(ctx, o.Text)
})

var typeText = onScreen(engine.Spec{
	Name:    "type",
	Summary: "Types the text, without pressing Enter.",
	Example: "type: /them",
}, func(ctx context.Context, _ *engine.Branch, tui *engine.TUI, o textOptions) error {
	return tui.Type(ctx, o.Text)
})

var paste = onScreen(engine.Spec{
	Name:    "paste",
	Summary: "Pastes the text, as a terminal does.",
	Example: "paste: Copied from elsewhere",
}, func(ctx context.Context, _ *engine.Branch, tui *engine.TUI, o textOptions) error {
	return tui.Paste(ctx, o.Text)
})

type pressOptions struct {
	Keys  []terminal.Key `opt:"keys,short,required,nonempty" doc:"A key, such as enter, esc, up, ctrl+p or shift+tab, or a list of keys."`
	Delay time.Duration  `opt:"delay" doc:"Extra time between the keys."`
}

var press = onScreen(engine.Spec{
	Name:    "press",
	Summary: "Presses keys, one after the other.",
	Example: "press: [ctrl+p, down, enter]",
}, func(ctx context.Context, _ *engine.Branch, tui *engine.TUI, o pressOptions) error {
	for i, key := range o.Keys {
		if err := wake.Sleep(ctx, time.Duration(min(i, 1))*o.Delay); err != nil {
			return err
		}
		if err := tui.Press(ctx, key); err != nil {
			return err
		}
	}
	return nil
})
