package engine_test

import (
	"context"
	"fmt"
	"image/color"
	"strings"
	"testing"

	"drive/engine"
	"drive/engine/terminal"
)

// capture is what OpenCode's own renderer says that it drew.
type capture struct {
	Cols, Rows int
	Lines      []struct {
		Spans []struct {
			Text       string
			FG, BG     [4]uint8
			Attributes terminal.Attr
			Width      int
		}
	}
}

// differences compares text and style cell by cell.
func (c capture) differences(screen *terminal.Screen) (found []string) {
	if size := (terminal.Size{Cols: c.Cols, Rows: c.Rows}); size != screen.Size {
		return []string{fmt.Sprintf("size %s, want %s", screen.Size, size)}
	}
	opaque := func(c [4]uint8) color.RGBA { return color.RGBA{R: c[0], G: c[1], B: c[2], A: 0xff} }
	for y, line := range c.Lines {
		x := 0
		for _, span := range line.Spans {
			var text strings.Builder
			for _, cell := range screen.Rows[y][x : x+span.Width] {
				text.WriteString(cell.Text)
				fg, bg := screen.Theme.Colors(terminal.Style{FG: cell.Style.FG, BG: cell.Style.BG})
				// A blank shows no foreground, so the renderer does not send one.
				if cell.Text != " " && fg != opaque(span.FG) || bg != opaque(span.BG) || cell.Style.Attrs != span.Attributes {
					found = append(found, fmt.Sprintf("x %d, y %d, %q: %v on %v, attributes %d; want %+v", x, y, cell.Text, fg, bg, cell.Style.Attrs, span))
				}
				x++
			}
			if text.String() != span.Text {
				found = append(found, fmt.Sprintf("y %d: %q, want %q", y, text.String(), span.Text))
			}
		}
		if x != c.Cols {
			found = append(found, fmt.Sprintf("y %d: the capture has %d cells", y, x))
		}
	}
	return found
}

func TestTerminalAgreesWithOpenCodesCapture(t *testing.T) {
	compared := 0
	language := with(engine.Define(engine.Spec{Name: "screenshot"}, func(ctx context.Context, b *engine.Branch, _ struct {
		Name string `opt:"name,short"`
	}) error {
		tui, _ := b.TUI()
		if _, err := b.Settle(ctx, engine.Paused); err != nil {
			return err
		}
		// The two are not read at one instant, and a tab's spinner may turn in between.
		return b.Poll(ctx, func() error {
			var drawn capture
			if err := tui.Socket().Call(ctx, "ui.capture", nil, &drawn); err != nil {
				return err
			}
			if found := drawn.differences(tui.Screen()); found != nil {
				return engine.NotYetf("%d cells differ:\n%s", len(found), strings.Join(found[:min(len(found), 10)], "\n"))
			}
			compared++
			return nil
		})
	}))
	for _, name := range []string{"markdown", "streaming", "permission", "palette", "edit-file"} {
		mustPass(t, play(t, language, "../scenarios/"+name+".yaml", options(t)))
	}
	if compared != 7 {
		t.Errorf("compared %d screens, want 7", compared)
	}
}
