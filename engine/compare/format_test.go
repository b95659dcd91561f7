package compare

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"drive/engine/terminal"
)

var sampleGolden = lines(
	"drive screen 1, 16x4, light",
	"│  Allow once",
	"│=======",
	"│",
	"│",
	"",
	"background",
	"row 1: 3-12 #f5a742",
	"rows 3-4: 1-16 ansi(4)",
	"",
	"text",
	"row 1: 3-12 #1e1e1e bold",
	"",
)

func sampleScreen() *terminal.Screen {
	s := screenOf(16, "  Allow once", "=======", "", "")
	s.Theme = terminal.Light
	painted(s, 0, 2, 12, terminal.Style{FG: grey, BG: orange, Attrs: terminal.Bold})
	painted(s, 2, 0, 16, terminal.Style{BG: terminal.Palette(4)})
	return painted(s, 3, 0, 16, terminal.Style{FG: orange, BG: terminal.Palette(4), Attrs: terminal.Bold})
}

func TestEncodeScreen(t *testing.T) {
	if got := string(EncodeScreen(sampleScreen(), true)); got != sampleGolden {
		t.Errorf("got\n%s", got)
	}
	if got, want := string(EncodeScreen(sampleScreen(), false)), "drive screen 1, 16x4, light, text only\n│  Allow once\n│=======\n│\n│\n"; got != want {
		t.Errorf("without colours, got\n%s", got)
	}
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := anyScreen.Draw(t, "screen")
		golden := EncodeScreen(s, true)
		if decoded, err := DecodeScreen(golden); err != nil || !reflect.DeepEqual(decoded, visible(s)) {
			t.Fatalf("%s\ngave %#v, %v", golden, decoded, err)
		}
		if strings.Contains(string(golden), " \n") {
			t.Fatalf("trailing space in %q", golden)
		}
		if decoded, err := DecodeScreen(EncodeScreen(s, false)); err != nil || decoded.String() != visible(s).String() {
			t.Fatalf("without colours: %q, %v", decoded, err)
		}
	})
}

func TestDecodeRefusals(t *testing.T) {
	for _, c := range []struct{ old, with, want string }{
		{sampleGolden, "", "its first line should look like"},
		{"screen 1,", "screen 2;", "a newer drive wrote it, in format 2"},
		{"16x4", "99999999999999999999x4", "from 1 to 1000 columns and rows"},
		{"16x4", "16x0", "from 1 to 1000 columns and rows"},
		{"16x4", "16x5", "line 6 should start with │"},
		{"16x4", "16x3", "line 5 is one row too many"},
		{"once", "once and for all", "line 2 is wider than the screen's 16 columns"},
		{"│=======", "<<<<<<< HEAD", "line 3 has the marker of an unfinished git merge conflict"},
		{"#f5a742", "#f5a7", "line 8 does not describe"},
		{"1-16", "1-17", "line 9 does not describe"},
		{"rows 3-4", "rows 1-4", "line 9 does not describe"},
		{"ansi(4)", "ansi(256)", "line 9 does not describe"},
		{"bold", "loud", "line 12 does not describe"},
		{"text", strings.Repeat("\n", maxGoldenBytes), "larger than 16 MB"},
	} {
		if _, err := DecodeScreen([]byte(strings.Replace(sampleGolden, c.old, c.with, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func FuzzDecodeScreen(f *testing.F) {
	f.Add([]byte(sampleGolden))
	for seed := range 8 {
		f.Add(EncodeScreen(anyScreen.Example(seed), seed > 0))
	}
	f.Fuzz(func(t *testing.T, golden []byte) {
		s, err := DecodeScreen(golden)
		if err != nil {
			return
		}
		if again, err := DecodeScreen(EncodeScreen(s, true)); err != nil || !reflect.DeepEqual(again, s) {
			t.Fatalf("%q does not survive being saved again: %v", golden, err)
		}
	})
}

func TestARowIsSharedOnlyIfItHidesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := anyScreen.Draw(t, "screen")
		cols, seen := s.Size.Cols, copyOf(visible(s))
		if again := visible(seen); &again.Rows[0][0] != &seen.Rows[0][0] {
			t.Fatalf("copied %#v", seen.Rows[0])
		}
		row := seen.Rows[0]
		row[rapid.IntRange(0, cols-1).Draw(t, "to")] = s.Rows[0][rapid.IntRange(0, cols-1).Draw(t, "from")]
		// A row that is too long is always copied.
		if got, want := visibleRow(row, cols), visibleRow(append(row, blank(0)), cols); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %#v, want %#v", got, want)
		}
	})
}
