package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"drive/engine"
	"drive/engine/find"
	"drive/engine/terminal"
	"drive/scenario"
)

var buttons = map[string]terminal.Button{
	"left": terminal.Left, "middle": terminal.Middle, "right": terminal.Right,
}

var wheel = map[string]terminal.Button{
	"up": terminal.WheelUp, "down": terminal.WheelDown, "left": terminal.WheelLeft, "right": terminal.WheelRight,
}

// spot is a cell: in the middle of a target, at an offset in it, or on the screen.
type spot struct {
	target
	X *int `opt:"x" min:"0" doc:"The column, from 0: within the target, or on the screen if there is none."`
	Y *int `opt:"y" min:"0" doc:"The row, likewise."`
}

func (s spot) Validate() error {
	switch {
	case s.target != (target{}) || s.X == nil && s.Y == nil:
		return s.target.Validate()
	case s.X == nil || s.Y == nil:
		return errors.New("a place on the screen needs both x and y. Add the other, or give the text to look for")
	}
	return nil
}

func (s spot) locate(ctx context.Context, b *engine.Branch, tui *engine.TUI) (image.Point, error) {
	if s.target == (target{}) {
		_, err := b.Settle(ctx, engine.Still)
		return image.Pt(*s.X, *s.Y), err
	}
	match, err := s.single(ctx, b, tui)
	if err != nil {
		return image.Point{}, err
	}
	at, box := match.Middle(), match.Box()
	if s.X != nil {
		at.X = box.Min.X + *s.X
	}
	if s.Y != nil {
		at.Y = box.Min.Y + *s.Y
	}
	if !at.In(box) {
		return at, fmt.Errorf("x and y count from the target's corner, and it is only %d wide and %d high.", box.Dx(), box.Dy())
	}
	return at, nil
}

// single waits for the target, and for the screen to stop moving under it.
func (t target) single(ctx context.Context, b *engine.Branch, tui *engine.TUI) (match find.Match, err error) {
	err = t.await(ctx, b, func() error {
		if _, _, err := t.choices(b, tui); err != nil {
			return err
		}
		if _, err := b.Settle(ctx, engine.Still); err != nil {
			return err
		}
		matches, s, err := t.choices(b, tui)
		if len(matches) > 1 {
			return fmt.Errorf("%s is on the screen %d times. Add \"nth: 1\" for the first, or give more of its text.%s", t.describe(b), len(matches), listMatches(b, s.screen, matches))
		}
		if err == nil {
			match = matches[0]
		}
		return err
	})
	return match, err
}

// choices prefers the nodes whose label is the target's text. With none at all, it is NotYet.
func (t target) choices(b *engine.Branch, tui *engine.TUI) ([]find.Match, sight, error) {
	readings := []target{t}
	if t.Text != "" && !t.used() && tui.HasSemantics() {
		labelled := t
		labelled.Text, labelled.Label = "", t.Text
		readings = []target{labelled, t}
	}
	var s sight
	for _, reading := range readings {
		var err error
		if s, err = reading.look(tui); err != nil {
			return nil, s, err
		}
		if matches := reading.matches(s); len(matches) > 0 {
			return matches, s, nil
		}
	}
	return nil, s, engine.NotYet(func() string { return t.whyMissing(b, s) })
}

type clickOptions struct {
	spot
	Button string `opt:"button" enum:"left,middle,right" default:"left" doc:"The mouse button."`
}

var click = onScreen(engine.Spec{
	Name:    "click",
	Summary: "Waits for the target and clicks it. Text finds a button or option with that label first. Several matches are an error.",
	Example: "click: Allow once",
}, func(ctx context.Context, b *engine.Branch, tui *engine.TUI, o clickOptions) error {
	at, err := o.locate(ctx, b, tui)
	for _, action := range []terminal.MouseAction{terminal.MouseMove, terminal.MouseDown, terminal.MouseUp} {
		if err == nil {
			err = tui.Mouse(ctx, terminal.Mouse{Action: action, X: at.X, Y: at.Y, Button: buttons[o.Button]})
		}
	}
	return err
})

var hover = onScreen(engine.Spec{
	Name:    "hover",
	Summary: "Waits for the target and moves the mouse over it.",
	Example: "hover: Reject",
}, func(ctx context.Context, b *engine.Branch, tui *engine.TUI, o spot) error {
	at, err := o.locate(ctx, b, tui)
	if err != nil {
		return err
	}
	return tui.Mouse(ctx, terminal.Mouse{Action: terminal.MouseMove, X: at.X, Y: at.Y})
})

var focus = onScreen(engine.Spec{
	Name:    "focus",
	Summary: "Waits for the target and gives it the keyboard, without a click.",
	Example: "focus: {role: textbox}",
	Traits:  engine.UsesV2,
}, func(ctx context.Context, b *engine.Branch, tui *engine.TUI, t target) error {
	match, err := t.single(ctx, b, tui)
	if err != nil {
		return err
	}
	return tui.Focus(match.Middle().X, match.Middle().Y)
})

type mouseOptions struct {
	Action    string   `opt:"action,short,required" enum:"move,down,up,scroll" doc:"What the mouse does. A move while a button is down drags."`
	X         *int     `opt:"x" min:"0" doc:"The column, from 0. The default is where the mouse is."`
	Y         *int     `opt:"y" min:"0" doc:"The row, likewise."`
	Button    string   `opt:"button" enum:"left,middle,right" default:"left" doc:"For down and up."`
	Direction string   `opt:"direction" enum:"up,down,left,right" doc:"For scroll."`
	Modifiers []string `opt:"modifiers" enum:"shift,alt,ctrl" doc:"Keys that are held."`
}

func (o mouseOptions) Validate() error {
	if (o.Action == "scroll") != (o.Direction != "") {
		return errors.New(`"action: scroll" and "direction" go together, as in {action: scroll, direction: up}`)
	}
	return nil
}

var mouse = onScreen(engine.Spec{
	Name:    "mouse",
	Summary: "One event of the mouse, at a cell.",
	Example: "mouse: {action: down, x: 5, y: 3}",
}, func(ctx context.Context, _ *engine.Branch, tui *engine.TUI, o mouseOptions) error {
	at := tui.Pointer()
	event := terminal.Mouse{
		X: *cmp.Or(o.X, &at.X), Y: *cmp.Or(o.Y, &at.Y), Button: buttons[o.Button],
		Action: map[string]terminal.MouseAction{"move": terminal.MouseMove, "down": terminal.MouseDown, "up": terminal.MouseUp, "scroll": terminal.MouseScroll}[o.Action],
		Shift:  slices.Contains(o.Modifiers, "shift"), Alt: slices.Contains(o.Modifiers, "alt"), Ctrl: slices.Contains(o.Modifiers, "ctrl"),
	}
	if o.Action == "scroll" {
		event.Button = wheel[o.Direction]
	}
	return tui.Mouse(ctx, event)
})

type scrollOptions struct {
	Direction string `opt:"direction,short,required" enum:"up,down,left,right" doc:"Which way."`
	Times     int    `opt:"times" min:"1" max:"1000" default:"1" doc:"How many notches."`
}

var scroll = onScreen(engine.Spec{
	Name:    "scroll",
	Summary: "Turns the wheel, with the mouse in the middle of the screen.",
	Example: "scroll: {direction: up, times: 5}",
}, func(ctx context.Context, b *engine.Branch, tui *engine.TUI, o scrollOptions) error {
	screen, err := b.Settle(ctx, engine.Still)
	for i := 0; i < o.Times && err == nil; i++ {
		err = tui.Mouse(ctx, terminal.Mouse{Action: terminal.MouseScroll, X: screen.Size.Cols / 2, Y: screen.Size.Rows / 2, Button: wheel[o.Direction]})
	}
	return err
})

type resizeOptions struct {
	Viewport scenario.Viewport `opt:"viewport,short,required" doc:"The new size."`
}

var resize = onScreen(engine.Spec{
	Name:    "resize",
	Summary: "Changes the size of the terminal.",
	Example: "resize: 60x20",
}, func(ctx context.Context, b *engine.Branch, _ *engine.TUI, o resizeOptions) error {
	return b.Resize(ctx, terminal.Size(o.Viewport))
})
