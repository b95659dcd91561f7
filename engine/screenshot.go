package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"drive/engine/compare"
	"drive/engine/events"
	"drive/engine/find"
	"drive/engine/opencode"
	"drive/engine/render"
	"drive/engine/sandbox"
	"drive/engine/terminal"
)

// A screen can settle and then change once more on a timer of its own. So a
// new golden is taken from one that has been still for longer, and a screen
// that differs gets as long to turn into its golden.
const (
	lastingLooks = 6 * stillLooks
	lateChange   = 1500 * time.Millisecond
)

// Shot says what to picture.
type Shot struct {
	Name   string
	Masks  []*regexp.Regexp
	Colors bool
	// Region is the whole screen if nil.
	Region *image.Rectangle
}

// Screenshot compares the settled screen with its golden. A difference fails the scenario at its end.
func (b *Branch) Screenshot(ctx context.Context, shot Shot) error {
	t, err := b.TUI()
	if err != nil {
		return err
	}
	if bounds := find.Bounds(t.Screen()); shot.Region != nil && !shot.Region.In(bounds) {
		return fmt.Errorf("the region does not fit on the screen, which is %s.", t.Screen().Size)
	}
	path, err := b.goldens.claim(shot.Name, ".txt")
	if err != nil {
		return err
	}
	masks := userMasks(shot.Masks)
	var raw, actual *terminal.Screen
	var outcome error
	take := func(ctx context.Context, looks int) error {
		settled, err := b.settle(ctx, Paused, looks, masks)
		if err != nil {
			return err
		}
		raw, actual = settled, shot.crop(b.mask(settled, masks))
		if path != "" {
			outcome = compare.Screen(path, actual, shot.Colors)
		}
		return nil
	}
	if err := take(ctx, stillLooks); err != nil {
		return err
	}
	// The step's limit may end this wait, and the difference is then still the thing to report.
	for late := time.Now().Add(b.Scale(lateChange)); outcome != nil && !t.Ended(); {
		if take(ctx, lastingLooks) != nil || b.goldens.rewrites(outcome) || errors.Is(outcome, compare.ErrMissing) || time.Now().After(late) {
			break
		}
	}
	if err := context.Cause(b.ctx); err != nil {
		return err
	}
	if path == "" {
		actual = shot.crop(b.Public(raw))
	}
	return b.concludeShot(shot, path, actual, render.KeyPills(t.takePresses()), outcome)
}

func (s Shot) crop(screen *terminal.Screen) *terminal.Screen {
	if s.Region == nil {
		return screen
	}
	return compare.Crop(screen, *s.Region)
}

func (b *Branch) concludeShot(shot Shot, path string, actual *terminal.Screen, pills []string, outcome error) error {
	golden, renderer := events.Golden{Name: shot.Name, Path: path}, b.options.Renderer
	if b.options.Trace {
		golden.Actual = events.Screen(compare.EncodeScreen(actual, true))
	}
	var err error
	save := func(kind events.ArtifactKind, suffix string, picture *image.RGBA) string {
		file := filepath.Join(b.options.Out, shot.Name+suffix+".png")
		err = cmp.Or(err, render.WritePNG(file, picture))
		b.addArtifact(kind, file)
		return file
	}
	picture := renderer.Image(actual)
	renderer.DrawPills(picture, picture.Rect, pills)
	pictures := "The screen now: " + save(events.Screenshot, "", picture)
	if mismatch, ok := errors.AsType[*compare.Mismatch](outcome); ok && mismatch.Expected != nil {
		golden.Expected = events.Screen(compare.EncodeScreen(mismatch.Expected, true))
		pictures += "\nThe golden:     " + save(events.Expected, ".expected", renderer.Image(mismatch.Expected))
		pictures += "\nThe difference: " + save(events.Difference, ".difference", renderer.Difference(mismatch.Expected, actual))
	}
	if err != nil {
		return fmt.Errorf("the picture cannot be saved: %w", err)
	}
	return b.goldens.conclude(b.Pos(), "screenshot", golden, compare.EncodeScreen(actual, shot.Colors), outcome, pictures)
}

func userMasks(patterns []*regexp.Regexp) []compare.Mask {
	masks := make([]compare.Mask, len(patterns))
	for i, pattern := range patterns {
		masks[i] = compare.Mask{Pattern: pattern}
	}
	return masks
}

// mask hides what differs from run to run, what the scenario masks, and more.
func (r *Run) mask(screen *terminal.Screen, more []compare.Mask) *terminal.Screen {
	if spellings := r.host.box.Spellings(); find.Text(screen, spellings[len(spellings)-1]) != nil {
		for _, root := range spellings {
			screen = find.Overwrite(screen, root, sandbox.StandIn)
		}
	}
	// A narrow column, with others beside it, breaks the path at its hyphen.
	screen = r.Public(find.Overwrite(screen, r.host.box.Random(), "0"))
	if r.look != nil {
		screen = r.look.Mask(screen)
	}
	if screen = compare.Masked(screen, slices.Concat(userMasks(r.Header.Mask), more)); r.look != nil {
		screen = opencode.MaskClocks(screen) // Last, since a scenario's own mask for the time of day covers these too.
	}
	return screen
}
