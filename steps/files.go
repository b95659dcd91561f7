package steps

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"drive/engine"
	"drive/engine/sandbox"
	"drive/scenario"
)

type writeFileOptions struct {
	Path    scenario.LocalPath `opt:"path,short,required" doc:"Where, in the project."`
	Content string             `opt:"content" doc:"The file's text."`
}

var writeFile = engine.Define(engine.Spec{
	Name:    "writeFile",
	Summary: "Writes a file in the project, as another program would.",
	Example: "writeFile: {path: notes.txt, content: buy milk}",
	Traits:  engine.InWorkflows,
}, func(_ context.Context, b *engine.Branch, o writeFileOptions) error {
	if err := b.Project().Write(string(o.Path), []byte(o.Content)); err != nil {
		return fmt.Errorf("%s cannot be written: %w", o.Path, err)
	}
	return nil
})

type expectFileOptions struct {
	Path        scenario.LocalPath `opt:"path,short,required" doc:"Where, in the project."`
	Content     *string            `opt:"content" doc:"Its whole text, exactly."`
	Contains    []string           `opt:"contains,nonempty" doc:"Text that it must contain."`
	NotContains []string           `opt:"notContains,nonempty" doc:"Text that it must not contain."`
	Exists      bool               `opt:"exists" default:"true" doc:"Whether it is there."`
	Home        bool               `opt:"home" doc:"The path is in the home folder instead."`
}

func (o expectFileOptions) readsText() bool {
	return o.Content != nil || o.Contains != nil || o.NotContains != nil
}

func (o expectFileOptions) Validate() error {
	if !o.Exists && o.readsText() {
		return scenario.At("exists", errors.New("a file that is not there has no text to check. Remove one or the other"))
	}
	return nil
}

var expectFile = engine.Define(engine.Spec{
	Name:    "expectFile",
	Summary: "Waits until a file is as described. What must be absent is checked once OpenCode has settled.",
	Example: "expectFile: {path: notes.txt, contains: milk}",
	Traits:  engine.InWorkflows,
}, func(ctx context.Context, b *engine.Branch, o expectFileOptions) error {
	folder := b.Project()
	if o.Home {
		folder = b.Home()
	}
	check := func() error { return o.check(b, folder) }
	if !o.Exists || o.NotContains != nil || o.Content != nil {
		return pollSettled(ctx, b, check)
	}
	return b.Poll(ctx, check)
})

func (o expectFileOptions) check(b *engine.Branch, folder sandbox.Folder) error {
	switch there, err := folder.Exists(string(o.Path)); {
	case err != nil:
		return fmt.Errorf("%s cannot be looked at: %w", o.Path, err)
	case there && !o.Exists:
		return engine.NotYetf("%s is there, and should not be.", o.Path)
	case !there && o.Exists:
		return engine.NotYet(func() string {
			var files sandbox.Snapshot
			if !o.Home { // In a workflow, that is the user's whole home.
				files, _ = folder.Snapshot()
			}
			return fmt.Sprintf("there is no file %s.%s", o.Path, scenario.Suggest(string(o.Path), slices.Sorted(maps.Keys(files))))
		})
	case !o.readsText():
		return nil
	}
	data, err := folder.Read(string(o.Path))
	if errors.Is(err, fs.ErrNotExist) {
		return engine.NotYetf("there is no file %s.", o.Path)
	} else if err != nil {
		return fmt.Errorf("%s cannot be read: %w", o.Path, err)
	}
	text := string(data)
	if o.Content != nil && text != *o.Content {
		return engine.NotYetf("%s has other content.\nIt has:   %s\nExpected: %s", o.Path, b.Quote(text), b.Quote(*o.Content))
	}
	for _, want := range o.Contains {
		if !strings.Contains(text, want) {
			return engine.NotYetf("%s does not contain %s.\nIt has: %s", o.Path, b.Quote(want), b.Quote(text))
		}
	}
	for _, unwanted := range o.NotContains {
		if at := strings.Index(text, unwanted); at >= 0 {
			return engine.NotYetf("%s contains %s, and should not.\nIt is in this line: %s", o.Path, b.Quote(unwanted), b.Quote(lineAround(text, at)))
		}
	}
	return nil
}
