package compare

import (
	"image"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"drive/engine/terminal"
)

func TestMasked(t *testing.T) {
	mask := func(pattern, label string, align Align) Mask { return Mask{regexp.MustCompile(pattern), label, align} }
	duration := mask(`[\d.]+m?s`, "<time>", Left)
	for _, c := range []struct {
		name, row, want string
		masks           []Mask
	}{
		{"the sidebar stays", "· 998ms · done      side", "· <time> · done     side", []Mask{duration}},
		{"the label gives way", "· 1s · done   side", "· <ti · done  side", []Mask{duration}},
		{"at the row's end", "a very long row here: 1s", "a very long row here: <t", []Mask{duration}},
		{"right", "left          took 1s ok", "left      took <time> ok", []Mask{mask(`\ds`, "<time>", Right)}},
		{"a group", "took 5s, id 7s", "took 5s, id <masked>", []Mask{mask(`id (?P<mask>\w+)$`, "", Left)}},
		{"an unused group", "abc", "abc", []Mask{mask(`a(?P<mask>x)?`, "", Left)}},
		{"empty matches", "abc", "abc", []Mask{mask(`x*`, "", Left)}},
		{"wide cells", "a漢字b  c", "a#b     c", []Mask{mask(`漢字`, "#", Left)}},
		{"part of a cluster", "ae\u0301b", "a#b", []Mask{mask(`e`, "#", Left)}},
		{"overlaps", "id 12s-x ok", "id <time> ok", []Mask{duration, mask(`s-x`, "", Left)}},
		{"labels are not matched", "1s", "<time>", []Mask{duration, mask(`time`, "", Left)}},
	} {
		if got := Masked(screenOf(24, c.row), c.masks).String(); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}

// A row is laid out twice, with matches of different widths, as a program would:
// a phrase from the left, one against a right edge, and then a sidebar.
func TestMaskedIgnoresTheWidthOfMatches(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		label := rapid.SampledFrom([]string{"", "#", "<a rather long label>", "漢字"})
		masks := []Mask{
			{regexp.MustCompile(`1+`), label.Draw(t, "left label"), Left},
			{regexp.MustCompile(`2+`), label.Draw(t, "right label"), Right},
		}
		panel, side := anyStyle.Draw(t, "panel"), anyStyle.Draw(t, "side")
		panel.Attrs &^= terminal.Hidden | showsOnBlank
		matched := terminal.Style{FG: orange, BG: grey}
		left := rapid.SampledFrom([]string{"", "W", "1", "W 1 漢", "1·1 X"}).Draw(t, "left")
		right := rapid.SampledFrom([]string{"", "Y", "2", "漢 2 Z", "2 2"}).Draw(t, "right")
		sidebar := cellsOf(rapid.SampledFrom([]string{"", "  side"}).Draw(t, "sidebar"), side)
		phrase := func(template string) (row terminal.Row) {
			for _, r := range template {
				if r == '1' || r == '2' {
					row = append(row, cellsOf(strings.Repeat(string(r), rapid.IntRange(1, 9).Draw(t, "width")), matched)...)
				} else {
					row = append(row, cellsOf(string(r), panel)...)
				}
			}
			return row
		}
		layouts := [2][2]terminal.Row{{phrase(left), phrase(right)}, {phrase(left), phrase(right)}}
		cols := max(len(layouts[0][0])+len(layouts[0][1]), len(layouts[1][0])+len(layouts[1][1])) + rapid.IntRange(minGap, 12).Draw(t, "gap")
		var results [2]*terminal.Screen
		for i, ends := range layouts {
			row := slices.Concat(ends[0], cellsOf(strings.Repeat(" ", cols-len(ends[0])-len(ends[1])), panel), ends[1], sidebar)
			s, before := &terminal.Screen{Size: terminal.Size{Cols: len(row), Rows: 1}, Rows: []terminal.Row{row}}, slices.Clone(row)
			results[i] = Masked(s, masks)
			if !slices.Equal(row, before) {
				t.Fatal("the screen that was masked changed")
			}
			if unmasked := regexp.MustCompile(`[^·XYZW]`).ReplaceAllString; unmasked(results[i].String(), "") != unmasked(s.String(), "") {
				t.Fatalf("%q lost text as %q", s, results[i])
			}
		}
		if !reflect.DeepEqual(results[0], results[1]) {
			t.Fatalf("the results differ:\n%s\n%s", EncodeScreen(results[0], true), EncodeScreen(results[1], true))
		}
	})
}

func TestMaskedKeepsCellsWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := anyScreen.Draw(t, "screen")
		masks := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Mask {
			pattern := rapid.SampledFrom([]string{`.`, `.*`, ` +`, `a|漢`, `\pM`, `.(?P<mask>..)`}).Draw(t, "pattern")
			return Mask{regexp.MustCompile(pattern), rapid.SampledFrom([]string{"", "漢"}).Draw(t, "label"), Align(rapid.IntRange(0, 1).Draw(t, "align"))}
		}), 1, 3).Draw(t, "masks")
		if masked := Masked(s, masks); masked.Size != s.Size || !reflect.DeepEqual(masked, visible(masked)) {
			t.Fatalf("malformed result %#v", masked)
		}
	})
}

func TestLabelTakesTheStyleOfTheFirstCell(t *testing.T) {
	style := terminal.Style{FG: orange, Attrs: terminal.Bold}
	got := Masked(painted(screenOf(8, "a 12 b"), 0, 2, 3, style), []Mask{{Pattern: regexp.MustCompile(`\d+`), Label: "<n>"}})
	if want := painted(screenOf(8, "a <n> b"), 0, 2, 5, style); !reflect.DeepEqual(got, want) {
		t.Errorf("got %s", EncodeScreen(got, true))
	}
}

func TestCrop(t *testing.T) {
	s := screenOf(6, "abcdef", "漢字漢")
	for r, want := range map[image.Rectangle]*terminal.Screen{
		image.Rect(1, 0, 5, 2):   screenOf(4, "bcde", " 字"),
		image.Rect(4, 1, 99, 99): screenOf(2, "漢"),
		image.Rect(9, 9, 12, 12): {},
	} {
		if got := Crop(s, r); !reflect.DeepEqual(got, want) {
			t.Errorf("%v: got %s %q, want %s %q", r, got.Size, got, want.Size, want)
		}
	}
}
