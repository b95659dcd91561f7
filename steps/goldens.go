package steps

import (
	"context"
	"fmt"
	"regexp"

	"golang.org/x/text/unicode/norm"

	"drive/engine"
)

// fileName is a name that becomes part of a file's name, on any system.
type fileName string

var validFileName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_ .,=+-]{0,59}$`)

func (n *fileName) UnmarshalText(text []byte) error {
	if !validFileName.Match(text) {
		return fmt.Errorf("%q cannot be a name, since it becomes a file's. Use up to 60 letters, digits, spaces, - and _", text)
	}
	*n = fileName(norm.NFC.Bytes(text))
	return nil
}

type screenshotOptions struct {
	Name   fileName         `opt:"name,short" default:"screen" doc:"The name of its golden."`
	Mask   []*regexp.Regexp `opt:"mask" doc:"More text to blank. With a group (?P<mask>...), only that part is blanked."`
	Colors bool             `opt:"colors" default:"true" doc:"Whether colours and styles are compared too."`
	Region *region          `opt:"region" doc:"Pictures only this part of the screen."`
}

func (o screenshotOptions) Plan(s *engine.Survey) { s.Golden("screenshot", string(o.Name)) }

var screenshot = engine.Define(engine.Spec{
	Name:    "screenshot",
	Summary: "Compares the screen with its golden. It first waits until OpenCode is idle or, while a hold or a call is open, until the screen is still.",
	Example: "screenshot: answered",
	Traits:  engine.UsesScreen | engine.Golden,
}, func(ctx context.Context, b *engine.Branch, o screenshotOptions) error {
	shot := engine.Shot{Name: string(o.Name), Masks: o.Mask, Colors: o.Colors}
	if o.Region != nil {
		shot.Region = new(o.Region.box())
	}
	return b.Screenshot(ctx, shot)
})

type reportOptions struct {
	Name fileName `opt:"name,short" default:"report" doc:"The name of its golden."`
}

func (o reportOptions) Plan(s *engine.Survey) { s.Golden("report", string(o.Name)) }

var report = engine.Define(engine.Spec{
	Name:    "report",
	Summary: "Compares the conversation, tool calls and changed files with their golden. It first waits until OpenCode is idle.",
	Example: "report",
	Traits:  engine.Golden | engine.ReadsChanges,
}, func(ctx context.Context, b *engine.Branch, o reportOptions) error {
	return b.Report(ctx, string(o.Name))
})
