package render

import (
	"flag"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"drive/engine/terminal"
)

func TestANSIRepaintsAnyScreen(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"a", "word ", "日本", "e\u0301", "🙂", "🇩", "🇪", "┃", "\r\n", "\b", "\x1b[H", "\x1b[2;4H", "\x1b[K", "\x1b[2J", "\x1b[P", "\x1b[@", "\x1b[?25l", "\x1b[?25h",
		"\x1b[m", "\x1b[1;3;4m", "\x1b[2;7;9m", "\x1b[31m", "\x1b[48;5;0m", "\x1b[38;2;0;0;7m", "\x1b[48;2;9;8;7m", "resize",
	})
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		size := terminal.Size{Cols: 9, Rows: 3}
		source, copied := terminal.NewEmulator(size, terminal.Dark, nil), terminal.NewEmulator(size, terminal.Dark, nil)
		var before *terminal.Screen
		for _, some := range rapid.SliceOf(rapid.SliceOf(pieces)).Draw(t, "output") {
			for _, piece := range some {
				if piece == "resize" {
					size = terminal.Size{Cols: 15 - size.Cols, Rows: 7 - size.Rows}
					source.Resize(size)
				} else {
					_, _ = source.Write([]byte(piece))
				}
			}
			after := source.Screen()
			copied.Resize(size)
			_, _ = copied.Write(ANSI(before, after))
			if got := copied.Screen(); !reflect.DeepEqual(got.Rows, after.Rows) || got.Cursor != after.Cursor {
				t.Fatalf("got %v %v\nwant %v %v", got.Rows, got.Cursor, after.Rows, after.Cursor)
			}
			before = after
		}
	})
}

func TestKeyPills(t *testing.T) {
	for pressed, want := range map[string]string{
		"": "", "ctrl+shift+p esc esc ctrl++ f5 A": "Ctrl+Shift+P|Esc ×2|Ctrl++|F5|Shift+A", "1 2 3 4 5 6 up": "2|3|4|5|6|↑",
	} {
		var keys []terminal.Key
		for name := range strings.FieldsSeq(pressed) {
			key, _ := terminal.ParseKey(name)
			keys = append(keys, key)
		}
		if got := strings.Join(KeyPills(keys), "|"); got != want {
			t.Errorf("%s: %s, want %s", pressed, got, want)
		}
	}
}
