package compare

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"drive/engine/terminal"
)

// TestMain seeds the property tests. -rapid.seed overrides it.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var (
	orange = terminal.RGB(0xf5, 0xa7, 0x42)
	grey   = terminal.RGB(0x1e, 0x1e, 0x1e)
)

func screenOf(cols int, lines ...string) *terminal.Screen {
	s := &terminal.Screen{Size: terminal.Size{Cols: cols, Rows: len(lines)}}
	for _, line := range lines {
		s.Rows = append(s.Rows, cellsOf(line, terminal.Style{}))
	}
	return visible(s)
}

func copyOf(s *terminal.Screen) *terminal.Screen {
	copied := *s
	copied.Rows = nil
	for _, row := range s.Rows {
		copied.Rows = append(copied.Rows, slices.Clone(row))
	}
	return &copied
}

func painted(s *terminal.Screen, y, from, to int, style terminal.Style) *terminal.Screen {
	for x := from; x < to; x++ {
		s.Rows[y][x].Style = style
	}
	return s
}

func lines(each ...string) string { return strings.Join(each, "\n") }

var anyStyle = rapid.Custom(func(t *rapid.T) terminal.Style {
	colors := rapid.SampledFrom([]terminal.Color{0, orange, terminal.RGB(0, 0, 0), terminal.Palette(0), terminal.Palette(255)})
	attrs := rapid.OneOf(rapid.Just[uint8](0), rapid.Uint8())
	return terminal.Style{FG: colors.Draw(t, "fg"), BG: colors.Draw(t, "bg"), Attrs: terminal.Attr(attrs.Draw(t, "attrs"))}
})

// anyScreen includes neighbours that would join into one cluster, widths that
// Unicode disagrees with, and text that looks like a golden's own structure.
var anyScreen = rapid.Custom(func(t *rapid.T) *terminal.Screen {
	texts := rapid.SampledFrom([]string{" ", " ", " ", "a", "<", "=", "│", "漢", "e\u0301", "\u0301", " \u0301", "🇩", "👨‍👩‍👧", "\u00a0", "\ufeff", "\r", "\xff"})
	s := &terminal.Screen{
		Size:  terminal.Size{Cols: rapid.IntRange(1, 12).Draw(t, "cols"), Rows: rapid.IntRange(1, 4).Draw(t, "rows")},
		Theme: rapid.SampledFrom([]terminal.Theme{terminal.Dark, terminal.Light}).Draw(t, "theme"),
	}
	for range s.Size.Rows {
		var row terminal.Row
		var style terminal.Style
		for len(row) < s.Size.Cols {
			if rapid.IntRange(0, 2).Draw(t, "restyle") == 0 {
				style = anyStyle.Draw(t, "style")
			}
			row = appendCell(row, texts.Draw(t, "text"), rapid.IntRange(1, min(2, s.Size.Cols-len(row))).Draw(t, "width"), style)
		}
		s.Rows = append(s.Rows, row)
	}
	return s
})
