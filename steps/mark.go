package steps

import (
	"context"

	"drive/engine"
)

type markOptions struct {
	Label string `opt:"label,short,required,nonempty" doc:"The caption. A clip can begin or end at it."`
}

func (o markOptions) Caption() string { return o.Label }

var mark = engine.Define(engine.Spec{
	Name:    "mark",
	Summary: "Names what happens from here on: a caption in every video, and a heading in the HTML report's list of steps.",
	Example: "mark: Allow the command",
}, func(_ context.Context, b *engine.Branch, o markOptions) error {
	b.Mark(o.Label)
	return nil
})
