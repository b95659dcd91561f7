package terminal

import (
	"flag"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAnySplitGivesTheSameScreen(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1")
	}
	var samples []string
	for _, c := range textCases {
		samples = append(samples, strings.ReplaceAll(c.output, "␛", "\x1b"))
	}
	piece := rapid.OneOf(
		rapid.SampledFrom(samples),
		rapid.SampledFrom([]string{"\x1b[?2026h", "\x1b[?2026l", "\u200d", "\ufe0f", "\u0301", "🇯", "\xf0\x9f", "\n", "\x1b]2;title\a"}),
		rapid.StringMatching(`\x1b\[\??[0-9]{0,2}(;[0-9])?[@-MPSTXZbdghlmrsu]`),
		rapid.StringN(0, 8, -1),
	)
	rapid.Check(t, func(t *rapid.T) {
		output := []byte(strings.Join(rapid.SliceOfN(piece, 1, 40).Draw(t, "pieces"), ""))
		if err := checkSplit(Size{10, 4}, output, func() int { return rapid.IntRange(1, 9).Draw(t, "length") }); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzEmulator(f *testing.F) {
	for _, c := range textCases {
		f.Add([]byte(strings.ReplaceAll(c.output, "␛", "\x1b")), uint8(9), uint8(3))
	}
	f.Fuzz(func(t *testing.T, output []byte, cols, rows uint8) {
		size := Size{int(cols%16) + 1, int(rows%8) + 1}
		if err := checkSplit(size, output, func() int { return 1 }); err != nil {
			t.Fatal(err)
		}
		e := NewEmulator(size, Dark, nil)
		_, _ = e.Write(output[:len(output)/2])
		e.Resize(Size{int(cols / 16), int(rows / 32)})
		_, _ = e.Write(output[len(output)/2:])
		if err := checkShape(e.Screen()); err != nil {
			t.Fatal(err)
		}
	})
}

// checkSplit compares output written whole with output written in parts and
// looked at after each.
func checkSplit(size Size, output []byte, nextLength func() int) error {
	whole, split := NewEmulator(size, Dark, nil), NewEmulator(size, Dark, nil)
	_, _ = whole.Write(output)
	for len(output) > 0 {
		n, _ := split.Write(output[:min(nextLength(), len(output))])
		output = output[n:]
		split.Screen()
	}
	if !reflect.DeepEqual(whole.Screen(), split.Screen()) {
		return fmt.Errorf("whole %q, split %q", summary(whole.Screen()), summary(split.Screen()))
	}
	return checkShape(whole.Screen())
}

func checkShape(s *Screen) error {
	if len(s.Rows) != s.Size.Rows || s.Cursor.X >= s.Size.Cols || s.Cursor.Y >= s.Size.Rows {
		return fmt.Errorf("%d rows and cursor %+v on a %s screen", len(s.Rows), s.Cursor, s.Size)
	}
	for y, row := range s.Rows {
		width := 0
		for x, cell := range row {
			width += cell.Width
			if pad := x > 0 && row[x-1].Width == 2; pad != (cell.Width == 0) || pad != (cell.Text == "") {
				return fmt.Errorf("cell %d,%d is %+v", x, y, cell)
			}
		}
		if width != s.Size.Cols {
			return fmt.Errorf("row %d is %d wide on a %s screen", y, width, s.Size)
		}
	}
	return nil
}
