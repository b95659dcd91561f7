package find

import (
	"fmt"
	"image"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"drive/engine/terminal"
)

// paint draws rows in which ⟦ ⟧ enclose a panel's background and ‹ › that of inline code.
func paint(cols int, rows ...string) *terminal.Screen {
	e := terminal.NewEmulator(terminal.Size{Cols: cols, Rows: len(rows)}, terminal.Dark, nil)
	colours := strings.NewReplacer("⟦", "\x1b[44m", "⟧", "\x1b[49m", "‹", "\x1b[41m", "›", "\x1b[49m")
	for y, row := range rows {
		fmt.Fprintf(e, "\x1b[%dH\x1b[m%s", y+1, colours.Replace(row))
	}
	return e.Screen()
}

var (
	prose = paint(30,
		"  The last line is long so it",
		"  wraps.  Then comes more",
		"  text.",
		"",
		"  foo",
		"  bar",
		"  - a list item that has a",
		"    hanging indent is longer",
		"  abcdefghijklmnopqrstuvwxyz",
		"  0123 /usr/local/",
		"  share-of-something",
		"  日本語の長い文章は空白なし",
		"  で折り返す",
		"  caf\u00e9 nai\u0308ve ❤️ 👩‍👩‍👧 ok",
		"  \x1b[8msecret")
	code = paint(30,
		"  call the function ‹first()›",
		"  ‹second()› and then ‹a long›",
		"  ‹span› ends",
		"",
		"  ‹foo›",
		"  ‹bar›",
		"  ‹baz›",
		"")
	sidebar = paint(50,
		"                              ⟦                    ⟧",
		"  ⟦┃                         ⟧  ⟦  Title             ⟧",
		"  ⟦┃  Please read the file   ⟧  ⟦  Context is long   ⟧",
		"  ⟦┃  /tmp/abcdefghijklmnop  ⟧  ⟦  and wraps         ⟧",
		"  ⟦┃  qrs now                ⟧  ⟦                    ⟧",
		"  ⟦┃                         ⟧  ⟦                    ⟧",
		"                              ⟦                    ⟧",
		"     The answer is split      ⟦  Files             ⟧",
		"     over two rows            ⟦  a.ts              ⟧",
		"                              ⟦  b.ts              ⟧")
	dialog = paint(44,
		"dimmed text⟦                      ⟧behind it",
		"more words ⟦  Delete this session ⟧ and here",
		"last words ⟦  for good?      esc  ⟧ the end",
		"other words⟦                      ⟧over here")
	table = paint(30,
		"│ one    │ a cell that   │",
		"│ two    │ wraps         │")
)

func TestText(t *testing.T) {
	for _, c := range []struct {
		screen *terminal.Screen
		text   string
		count  int
	}{
		{prose, "so it wraps. Then comes more text.", 1},
		{prose, " is\tlong ", 2},
		{prose, "wraps. text.", 0},
		{prose, "lastline", 0},
		{prose, "la st", 0},
		{prose, "the last", 0},
		{prose, "foo bar", 1},
		{prose, "foobar", 0},
		{prose, "has ahanging", 0},
		{prose, "text.\n\nfoo", 1},
		{prose, "text. foo", 0},
		{prose, "that has a hanging indent", 1},
		{prose, "xyz0123", 1},
		{prose, "/usr/local/share-of-something", 1},
		{prose, "空白なしで折り返す", 1},
		{prose, "cafe\u0301 na\u00efve", 1},
		{prose, "cafe", 0},
		{prose, "❤ 👩‍👩‍👧 ok", 1},
		{prose, "❤️", 1},
		{prose, "👩", 0},
		{prose, "secret", 0},
		{prose, " \n", 0},
		{code, "function first() second() and then a long span ends", 1},
		{code, "foo bar baz", 1},
		{code, "foobar", 0},
		{code, "barbaz", 0},
		{sidebar, "read the file /tmp/abcdefghijklmnopqrs now", 1},
		{sidebar, "The answer is split over two rows", 1},
		{sidebar, "Context is long and wraps", 1},
		{sidebar, "file Context", 0},
		{sidebar, "split Files", 0},
		{sidebar, "Files over", 0},
		{sidebar, "rows b.ts", 0},
		{dialog, "Delete this session for good?", 1},
		{dialog, "good? esc", 1},
		{dialog, "words Delete", 0},
		{dialog, "session and", 0},
		{dialog, "session last", 0},
		{table, "a cell that wraps", 1},
		{table, "that two", 0},
		{table, "│ one │ a cell that │\n│ two │ wraps │", 1},
		{paint(9, "aaaaa"), "aa", 2},
		{paint(4, "abcdefg", ""), "cdef", 1},
	} {
		if got := Text(c.screen, c.text); len(got) != c.count {
			t.Errorf("%q: %d matches, want %d, in\n%s", c.text, len(got), c.count, c.screen)
		}
	}
}

func TestMatchCells(t *testing.T) {
	match := Text(paint(12, "    a 日", "bc d"), "a 日 bc d")[0]
	if want := (Match{{4, 0}, {6, 0}, {0, 1}, {1, 1}, {3, 1}}); !slices.Equal(match, want) {
		t.Errorf("cells %v, want %v", match, want)
	}
	if match.Box() != image.Rect(0, 0, 7, 2) || match.Middle() != image.Pt(1, 1) {
		t.Errorf("box %v, middle %v", match.Box(), match.Middle())
	}
	if got := Cells(paint(2, ""), image.Rect(1, 0, 5, 5)); !slices.Equal(got, Match{{1, 0}}) {
		t.Errorf("cells on the screen: %v", got)
	}
}

// wrapWords breaks between words, and inside those that are longer than a line.
func wrapWords(words []string, width int) []string {
	lines := []string{""}
	for _, word := range words {
		if last := &lines[len(lines)-1]; *last != "" && uniseg.StringWidth(*last+" "+word) > width {
			lines = append(lines, "")
		} else if *last != "" {
			*last += " "
		}
		for _, r := range word {
			if uniseg.StringWidth(lines[len(lines)-1]+string(r)) > width {
				lines = append(lines, "")
			}
			lines[len(lines)-1] += string(r)
		}
	}
	return lines
}

func TestAnyWrappedTextIsFound(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("aaabbcdé19/.-日本🙂")
	for range 600 {
		words, width := make([]string, 1+random.IntN(20)), 10+random.IntN(70)
		for i := range words {
			for range 1 + random.IntN([]int{4, 9, 9, 120}[random.IntN(4)]) {
				words[i] += string(letters[random.IntN(len(letters))])
			}
		}
		layout := []string{"  %s  ", "  ⟦┃  %s  ⟧  ", "   %s  ⟦  side bar  ⟧"}[random.IntN(3)]
		var rows []string
		for _, line := range slices.Concat([]string{""}, wrapWords(words, width), []string{""}) {
			rows = append(rows, fmt.Sprintf(layout, line+strings.Repeat(" ", width-uniseg.StringWidth(line))))
		}
		screen := paint(width+uniseg.StringWidth(strings.NewReplacer("%s", "", "⟦", "", "⟧", "").Replace(layout)), rows...)
		text := strings.Join(words, " ")
		if Text(screen, text) == nil || Text(screen, text+" side") != nil {
			t.Fatalf("%q is missed, or joins the sidebar, in\n%s", text, screen)
		}
	}
}

func repetitive(gap string) (*terminal.Screen, string) {
	return paint(100, slices.Repeat([]string{strings.Repeat("a"+gap, 100/(1+len(gap)))}, 50)...), strings.Repeat("a ", 60) + "b"
}

// An exponential search would never end here.
func TestRepetitiveScreens(t *testing.T) {
	for _, gap := range []string{" ", "  ", "   "} {
		if got := Text(repetitive(gap)); got != nil {
			t.Errorf("gap %q: found %v", gap, got)
		}
	}
}

func TestRegexp(t *testing.T) {
	for _, c := range []struct {
		screen  *terminal.Screen
		pattern string
		count   int
	}{
		{prose, `^(foo|bar)$`, 2},
		{prose, `^last`, 0},
		{prose, `^The last.*text\.$`, 1},
		{prose, `text\. foo`, 1},
		{prose, `foobar|secret`, 0},
		{prose, `\s*`, 0},
		{prose, `日本語`, 1},
		{sidebar, `^Please read the file$`, 1},
		{sidebar, `^\w\.ts$`, 2},
		{sidebar, `split over two rows$`, 1},
		{sidebar, `now The answer`, 1},
		{sidebar, `split\s+Files|Files\s+over`, 0},
		{dialog, `^Delete this session for good`, 1},
	} {
		if got := Regexp(c.screen, regexp.MustCompile(c.pattern)); len(got) != c.count {
			t.Errorf("%s: %d matches, want %d, in\n%s", c.pattern, len(got), c.count, c.screen)
		}
	}
}

func TestOverwrite(t *testing.T) {
	for _, c := range [][4]string{
		{"x abcdef\ngh y", "abcdefgh", "12345678", "x 123456\n78 y"},
		{"ab cd e\n", "ab cd", "12345", "12345 e\n"},
		{"a日b a日b\n", "a日b", "123", "1231 1231\n"},
		{"abc\n", "x", "*", "abc\n"},
	} {
		screen := paint(9, strings.Split(c[0], "\n")...)
		before, want := screen.String(), paint(9, strings.Split(c[3], "\n")...).String()
		if got := Overwrite(screen, c[1], c[2]).String(); got != want || screen.String() != before {
			t.Errorf("%q: got %q, want %q; the original is now %q", c[0], got, want, screen)
		}
	}
}

func TestNearest(t *testing.T) {
	for text, want := range map[string]string{"the anser is split": "The answer is split", "is split Files": "is split", "zzzzzz qq": "", "": ""} {
		if got := Nearest(sidebar, text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func BenchmarkText(b *testing.B) {
	screen := paint(100, slices.Repeat([]string{"  ┃  Some words of a message, which go on for a while and then come to an end."}, 30)...)
	for name, text := range map[string]string{"absent": "Connection lost…", "present": "come to an end"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Text(screen, text)
			}
		})
	}
	b.Run("repetitive", func(b *testing.B) {
		screen, text := repetitive("   ")
		for b.Loop() {
			Text(screen, text)
		}
	})
}
