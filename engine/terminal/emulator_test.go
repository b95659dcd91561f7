package terminal

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

// emulate shows output, in which ␛ stands for ESC, on a 10x4 terminal.
func emulate(output string) *Emulator {
	e := NewEmulator(Size{10, 4}, Dark, nil)
	feed(e, output)
	return e
}

func feed(e *Emulator, output string) {
	_, _ = e.Write([]byte(strings.ReplaceAll(output, "␛", "\x1b")))
}

// summary is the rows, joined by bars, and the cursor.
func summary(s *Screen) string {
	return fmt.Sprintf("%s @%d,%d", strings.ReplaceAll(strings.TrimRight(s.String(), "\n"), "\n", "|"), s.Cursor.X, s.Cursor.Y)
}

var textCases = []struct{ name, output, want string }{
	{"wide characters take two cells", "第一x", "第一x @5,0"},
	{"combining marks take none", "e\u0301x", "e\u0301x @2,0"},
	{"joined emoji", "👩‍💻x", "👩‍💻x @3,0"},
	{"flags pair up", "🇯🇵🇫🇷x", "🇯🇵🇫🇷x @5,0"},
	{"VS16 widens", "⚠⚠️✓", "⚠⚠️✓ @4,0"},
	{"VS16 in the last column wraps", "123456789⚠️", "123456789|⚠️ @2,1"},
	{"a mark in the last column stays", "123456789e\u0301x", "123456789e\u0301|x @1,1"},
	{"a wide character wraps whole", "123456789第", "123456789|第 @2,1"},
	{"overwriting a left half", "第一\rx", "x 一 @1,0"},
	{"overwriting a right half", "第一␛[2Gx", " x一 @2,0"},
	{"private runes are not stand-ins", "é\U00010000\u00a0\U000f0000", "é\U00010000\u00a0\U000f0000 @4,0"},
	{"broken UTF-8 swallows nothing", "\xe7␛[Ca\x9b2J\xff", "\ufffd a\ufffd2J\ufffd @7,0"},
	{"kitty sequences do not restore the cursor", "ab␛[?u␛[>1u␛[<u␛[=1;1uc", "abc @3,0"},
	{"CUP without a row", "\n␛[;5Hx", "    x @5,0"},
	{"DECSTBM without a top", "a\r\nb\r\nc␛[;2r␛[2H\n", "b||c @0,1"},
	{"an upside-down region is ignored", "ab␛[3;2rc", "abc @3,0"},
	{"margins stop the cursor", "␛[2;3r␛[2H␛[9Aa␛[9Bb", "|a| b @2,2"},
	{"1049 set twice", "main␛[?1049h␛[Halt␛[?1049h␛[?1049lx", "mainx @5,0"},
	{"1049 reset twice", "main␛[?1049h␛[?1049l␛[?1049lx", "mainx @5,0"},
	{"1049 reset alone", "main␛[?1049l", "main @0,0"},
	{"1049 survives DECSC", "main␛[?1049h␛[3;3H␛7␛[?1049lx", "mainx @5,0"},
	{"RIS clears every column", "123456789␛c", " @0,0"},
	{"RIS leaves the alternate screen", "main␛[?1049halt␛c␛[?47l", " @0,0"},
	{"ED 1 on the second row", "abc\r\ndef␛[2G␛[1J", "|  f @1,1"},
	{"G1 designation is not text", "␛)0q\x0eq\x0fq", "q─q @3,0"},
	{"G0 line drawing", "␛(0lqk␛(Bq", "┌─┐q @4,0"},
	{"SOS, PM, APC and DCS are not text", "␛Xsé␛\\␛^p␛\\␛_a␛\\␛Pqd␛\\x", "x @1,0"},
	{"a title with the byte of ST in it is not text", "␛]0;✓ “本” done\ax", "x @1,0"},
	{"REP", "a␛[3b第␛[b", "aaaa第第 @8,0"},
	{"huge REP", "a␛[999999992b", "aaaaaaaaaa|aaaaaaaaaa|aaaaaaaaaa|aaa @3,3"},
	{"insert mode", "abc\r␛[4hx第e\u0301␛[4ly", "x第e\u0301ybc @5,0"},
	{"insert mode wraps", "␛[2Habc␛[H␛[4h1234567890x", "1234567890|xabc @1,1"},
	{"wrapping below the margins does not scroll", "a␛[1;2r␛[4H1234567890x", "a|||x234567890 @1,3"},
	{"a negative count", "ab\r␛[-5@␛[-5P", "ab @0,0"},
	{"huge CHT and CBT", "␛[999999999Ia␛[999999999Zb", "b        a @1,0"},
	{"counts that overflow", "␛[4294967296Ca␛[18446744073709551615D", "         a @0,0"},
	{"zero counts mean one", "abcd\r␛[0P␛[0@␛[2C␛[0X␛[0Ex", " b d|x @1,1"},
	{"a tab keeps a pending wrap", "1234567890\tx", "1234567890|x @1,1"},
	{"no auto-wrap", "␛[?7l123456789abc", "123456789c @9,0"},
	{"soft reset", "ab\r␛[4h␛(0␛[!pq", "qb @1,0"},
}

func TestText(t *testing.T) {
	for _, c := range textCases {
		t.Run(c.name, func(t *testing.T) {
			if got := summary(emulate(c.output).Screen()); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			e := emulate("")
			for _, b := range []byte(strings.ReplaceAll(c.output, "␛", "\x1b")) {
				_, _ = e.Write([]byte{b})
				e.Screen()
			}
			if got := summary(e.Screen()); got != c.want {
				t.Errorf("byte by byte: got %q, want %q", got, c.want)
			}
		})
	}
}

// The widths are those that OpenCode 2.2.5 draws with.
func TestClusterWidths(t *testing.T) {
	for width, clusters := range map[int][]string{
		1: {"é", "e\u0301", "⚠", "✓", "🌡", "🇯", "कि", "ｶﾞ", "⸺", "\u00ad"},
		2: {"第", "👩‍💻", "🇯🇵", "❤️", "1️⃣", "👍🏽", "☝🏽", "🏳️‍🌈", "⌚︎", "क्षि", "กำ", "\u1112\u1161\u11ab", "☰", "\U0001fae9"},
	} {
		for _, text := range clusters {
			if got := emulate(text).Screen().Rows[0][0]; got != (Cell{Text: text, Width: width}) {
				t.Errorf("%+q: got %+q, %d wide; want %d", text, got.Text, got.Width, width)
			}
		}
	}
}

func TestStyles(t *testing.T) {
	for output, want := range map[string]Style{
		"␛[2;9mx":                         {Attrs: Dim | Strike},
		"␛[1;2;3;22mx":                    {Attrs: Italic},
		"␛[1;31mx":                        {FG: Palette(1), Attrs: Bold},
		"␛[7;91;42mx":                     {FG: Palette(9), BG: Palette(2), Attrs: Inverse},
		"␛[38:2::1:2:3;48:2:4:5:6;4:3mx":  {FG: RGB(1, 2, 3), BG: RGB(4, 5, 6), Attrs: Underline},
		"␛[4m␛[4:0;38:5:200mx":            {FG: Palette(200)},
		"␛[38;2;0;0;5;48;5;5mx":           {FG: RGB(0, 0, 5), BG: Palette(5)},
		"␛[58;2;1;3;4mx":                  {},
		"␛[31m␛[38;5;256m␛[38;2;1mx":      {FG: Palette(1)},
		"␛[3m␛[>4;1m␛[>4mx":               {Attrs: Italic},
		"␛[1m␛[;3mx":                      {Attrs: Italic},
		"␛[31m␛7␛[m␛8x":                   {FG: Palette(1)},
		"␛[4;7;31;44m␛[2J":                {BG: Palette(4)},
		"␛[44m␛[?1049h␛[m␛[?1049l␛[39m␛M": {BG: Palette(4)},
	} {
		if got := emulate(output).Screen().Rows[0][0].Style; got != want {
			t.Errorf("%s: got %+v, want %+v", output, got, want)
		}
	}
}

func TestReplies(t *testing.T) {
	for _, c := range []struct {
		theme       Theme
		query, want string
	}{
		{Dark, "␛]10;?\a␛]11;?␛\\", "␛]10;rgb:eeee/eeee/eeee␛\\␛]11;rgb:0a0a/0a0a/0a0a␛\\"},
		{Light, "␛]10;?;?;?\a", "␛]10;rgb:1a1a/1a1a/1a1a␛\\␛]11;rgb:ffff/ffff/ffff␛\\"},
		{Dark, "␛[5n第␛[6n␛[c", "␛[0n␛[1;3R␛[?62;22c"},
		{Dark, "␛[2;4r␛[?6h\n␛[6n", "␛[2;1R"},
		{Dark, "␛]11;#ffffff\a␛[>c␛[?u", ""},
	} {
		var replies bytes.Buffer
		feed(NewEmulator(Size{10, 4}, c.theme, &replies), c.query)
		if got := strings.ReplaceAll(replies.String(), "\x1b", "␛"); got != c.want {
			t.Errorf("%q: got %q, want %q", c.query, got, c.want)
		}
	}
}

func TestModes(t *testing.T) {
	for output, want := range map[string]Modes{
		"␛[?1;2004;1000;1003;1006h": {AppCursor: true, BracketedPaste: true, Mouse: TrackMoves, SGRMouse: true},
		"␛[?1002h␛[?1002l":          {},
		"␛[>4;2m␛[>1;0m":            {ModifyOtherKeys: 2},
		"␛[>4;2m␛[>4m":              {},
		"␛[>1u␛[>8u␛[<u␛[=4;2u":     {KittyFlags: 5},
		"␛[>1u␛[<9u":                {},
		"␛[?2004h␛[>1u␛c":           {},
	} {
		if got := emulate(output).Modes(); got != want {
			t.Errorf("%s: got %+v, want %+v", output, got, want)
		}
	}
}

func TestFramesShowWhole(t *testing.T) {
	e := emulate("␛[?2026hone␛[?2026l␛[?2026h\rtw")
	if s := e.Screen(); summary(s) != "one @3,0" {
		t.Errorf("inside the second frame: %q", summary(s))
	}
	feed(e, "o␛[?2026l")
	if s := e.Screen(); summary(s) != "two @3,0" {
		t.Errorf("after it: %q", summary(s))
	}
}

func TestScreensShareWhatDidNotChange(t *testing.T) {
	e := emulate("one\r\ntwo")
	first := e.Screen()
	if feed(e, "␛]2;title\a␛[2J␛[Hone\r\ntwo"); e.Screen() != first {
		t.Error("drawing the same again gave a new screen")
	}
	if feed(e, "!"); &e.Screen().Rows[0][0] != &first.Rows[0][0] {
		t.Error("the unchanged row was copied")
	}
	if got := summary(first); got != "one|two @3,1" {
		t.Errorf("the earlier screen became %q", got)
	}
}

func TestResize(t *testing.T) {
	e := emulate("a\r\nb\r\n12第\r\n␛[41m")
	e.Resize(Size{3, 2})
	e.Resize(Size{30, 2})
	feed(e, "␛[m\t\t\tx")
	s := e.Screen()
	if got, want := summary(s), "12|"+strings.Repeat(" ", 24)+"x @25,1"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if style := s.Rows[0][20].Style; style != (Style{}) {
		t.Errorf("new cells have the style %+v", style)
	}
}

func TestMemoryIsBounded(t *testing.T) {
	e := emulate("␛[31mé␛[?1049h␛[2H␛[32mü")
	for i := range 5 * spareEntries {
		feed(e, fmt.Sprintf("␛[H␛[38;2;0;%d;%dm%c␛[>1u", i>>8, i&0xff, 0x4e00+i))
	}
	feed(e, strings.Repeat("\u0301", 10_000)+"␛]2;"+strings.Repeat("x", 100_000)+"\a")
	s := e.Screen()
	if entries := len(e.grid.styles.values) + len(e.grid.clusters.values); entries > 2*spareEntries {
		t.Errorf("%d table entries", entries)
	}
	if len(s.Rows[0][0].Text) > maxClusterBytes || len(e.parser.Data()) > maxStringBytes || len(e.kittyStack) > maxKittyStack+1 {
		t.Errorf("cluster %d, title %d, stack %d", len(s.Rows[0][0].Text), len(e.parser.Data()), len(e.kittyStack))
	}
	if got := s.Rows[1][0]; got != (Cell{"ü", 1, Style{FG: Palette(2)}}) {
		t.Errorf("a visible cell became %+v", got)
	}
	if feed(e, "␛[?1049l"); e.Screen().Rows[0][0] != (Cell{"é", 1, Style{FG: Palette(1)}}) {
		t.Errorf("a hidden cell became %+v", e.Screen().Rows[0][0])
	}
}

// BenchmarkFrame repaints a whole 120x40 screen in true colour.
func BenchmarkFrame(b *testing.B) {
	var frames [2][]byte
	for i := range frames {
		frame := []byte("\x1b[?2026h")
		for cell := 0; cell < 120*40; cell += 30 {
			frame = fmt.Appendf(frame, "\x1b[%d;%dH\x1b[38;2;%d;9;9m\x1b[48;2;9;9;9m┃ %-28d\x1b[0m", cell/120+1, cell%120+1, cell%7+i, cell)
		}
		frames[i] = append(frame, "\x1b[?2026l"...)
	}
	e := NewEmulator(Size{120, 40}, Dark, nil)
	for i := 0; b.Loop(); i++ {
		_, _ = e.Write(frames[i%2])
		e.Screen()
	}
}
