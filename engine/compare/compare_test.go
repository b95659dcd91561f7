package compare

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"drive/engine/terminal"
)

func saved(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "done.v2.txt")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func mismatchOf(t *testing.T, err error) *Mismatch {
	t.Helper()
	mismatch, ok := errors.AsType[*Mismatch](err)
	if !ok {
		t.Fatalf("got %v, want a mismatch", err)
	}
	return mismatch
}

func TestScreenDiffs(t *testing.T) {
	const restyled = "The text is the same, but its colours or styles changed."
	button := func(style terminal.Style) *terminal.Screen {
		return painted(screenOf(16, "  Allow once"), 0, 2, 12, style)
	}
	themed := func(background terminal.Color) *terminal.Screen {
		s := screenOf(8, "", " Hello", "", "", "")
		for y := range s.Rows {
			painted(s, y, 0, 8, terminal.Style{BG: background})
		}
		return s
	}
	for _, c := range []struct {
		expected, actual *terminal.Screen
		want             string
	}{
		{screenOf(16, "same", "漢 is live."), screenOf(16, "same", "漢 is down."), lines(
			"row 2:",
			"  expected │漢 is live.",
			"  actual   │漢 is down.",
			"           │      ^^^^")},
		{screenOf(8, "a", "b", "c", ""), screenOf(8, "new", "a", "b", "c"), lines(
			"Rows came or went, which moved others. Rows that only moved are not shown.",
			"row 1 is new:",
			"  actual   │new",
			"row 4 is gone (an empty row)")},
		{screenOf(8, "a"), screenOf(9, "a"), "The screen was 8 columns by 1 row, and is now 9 columns by 1 row."},
		{button(terminal.Style{BG: orange}), button(terminal.Style{BG: grey}), lines(restyled,
			`row 1, columns 3-12 "Allow once": background was #f5a742, now #1e1e1e`)},
		{button(terminal.Style{Attrs: terminal.Bold}), button(terminal.Style{FG: grey, Attrs: terminal.Italic}), lines(restyled,
			`row 1, columns 3-12 "Allow once": text colour was default, now #1e1e1e`,
			`row 1, columns 3-12 "Allow once": no longer bold, now italic`)},
		{themed(orange), themed(grey), lines(restyled, `rows 1-5, 5 places such as "Hello": background was #f5a742, now #1e1e1e`)},
	} {
		mismatch := mismatchOf(t, Screen(saved(t, string(EncodeScreen(c.expected, true))), c.actual, true))
		if mismatch.Diff != c.want || !reflect.DeepEqual(mismatch.Expected, visible(c.expected)) {
			t.Errorf("got\n%s\nwant\n%s", mismatch.Diff, c.want)
		}
	}
}

func TestEveryVisibleChangeIsAMismatch(t *testing.T) {
	path := saved(t, "")
	rapid.Check(t, func(r *rapid.T) {
		expected := anyScreen.Draw(r, "screen")
		if err := os.WriteFile(path, EncodeScreen(expected, true), 0o600); err != nil {
			r.Fatal(err)
		}
		actual := copyOf(visible(expected))
		cell := &actual.Rows[rapid.IntRange(0, actual.Size.Rows-1).Draw(r, "y")][rapid.IntRange(0, actual.Size.Cols-1).Draw(r, "x")]
		switch rapid.IntRange(0, 3).Draw(r, "change") {
		case 0:
			cell.Style.Attrs ^= 1 << rapid.IntRange(0, 7).Draw(r, "attribute")
		case 1:
			cell.Style.FG = grey
		case 2:
			cell.Style.BG = grey
		case 3:
			cell.Text, cell.Width = rapid.SampledFrom([]string{cell.Text, "\x1b"}).Draw(r, "text"), 1
		}
		err := Screen(path, actual, true)
		if (err == nil) != reflect.DeepEqual(visible(actual), visible(expected)) || err != nil && strings.Contains(err.Error(), "\x1b") {
			r.Fatalf("got %q for\n%s\n%s", err, EncodeScreen(expected, true), EncodeScreen(actual, true))
		}
	})
}

func TestLongDiffsAreCapped(t *testing.T) {
	many := func(text string) *terminal.Screen { return screenOf(8, slices.Repeat([]string{text}, 30)...) }
	diff := mismatchOf(t, Screen(saved(t, string(EncodeScreen(many("a"), true))), many("b"), true)).Diff
	if !strings.HasSuffix(diff, "\n… and 18 more changed rows") {
		t.Errorf("got\n%s", diff)
	}
	long := func(word string) string {
		return fmt.Sprintf(`["%s%s%[1]s"%[3]s]`, strings.Repeat("x", 500), word, strings.Repeat(",1", 100))
	}
	diff = mismatchOf(t, JSON(saved(t, long("before")), []byte(long("after")))).Diff
	if len(diff) > 500 || !strings.Contains(diff, "before") || !strings.Contains(diff, "after") {
		t.Errorf("got\n%s", diff)
	}
	if diff = mismatchOf(t, JSON(saved(t, "1"), []byte(long("")))).Diff; !strings.HasSuffix(diff, "more lines") {
		t.Errorf("got\n%s", diff)
	}
}

func TestWithoutColors(t *testing.T) {
	recolored, textOnly := painted(sampleScreen(), 0, 0, 16, terminal.Style{BG: grey}), string(EncodeScreen(sampleScreen(), false))
	for _, golden := range []string{sampleGolden, textOnly} {
		if err := Screen(saved(t, golden), recolored, false); err != nil {
			t.Error(err)
		}
	}
	if diff := mismatchOf(t, Screen(saved(t, textOnly), recolored, true)).Diff; !strings.Contains(diff, "saved without colours") {
		t.Error(diff)
	}
	expected := mismatchOf(t, Screen(saved(t, strings.Replace(textOnly, "once", "all", 1)), recolored, false)).Expected
	if !slices.Equal(expected.Rows[0][:8], recolored.Rows[0][:8]) {
		t.Error("cells whose text is the same differ in the expected screen")
	}
}

func TestGoldensAsEditorsSaveThem(t *testing.T) {
	const report = "{\n  \"a\": 1\n}\n"
	for name, resave := range map[string]func(string) string{
		"CRLF": func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":  func(s string) string { return "\ufeff" + s },
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
		"no final newline": strings.TrimSpace,
		"trailing spaces":  func(s string) string { return strings.ReplaceAll(s, "\n", "  \n") },
	} {
		if err := errors.Join(Screen(saved(t, resave(sampleGolden)), sampleScreen(), true), JSON(saved(t, resave(report)), []byte(report))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestJSONDiffs(t *testing.T) {
	for golden, want := range map[string]string{
		`{"a": 1}`:       lines("--- expected", "+++ actual", "@@ -1,3 +1,3 @@", " {", `-  "a": 1`, `+  "a": 2`, " }"),
		"":               "The golden cannot be read: it is not JSON",
		"<<<<<<< HEAD\n": "The golden cannot be read: line 1 has the marker",
	} {
		if mismatch := mismatchOf(t, JSON(saved(t, golden), []byte(`{"a": 2}`))); !strings.HasPrefix(mismatch.Diff, want) || mismatch.Expected != nil {
			t.Errorf("got\n%s\nwant\n%s", mismatch.Diff, want)
		}
	}
}

// The test runs itself again, because goldie reads its environment at start-up.
func TestGoldieNeverUpdates(t *testing.T) {
	if os.Getenv("GOLDIE_UPDATE") == "" {
		again := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		again.Env = append(os.Environ(), "GOLDIE_UPDATE=1", "GOLDIE_CLEAN=1", "GOLDIE_TEMPLATE=1")
		if output, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	if flag.Lookup("update").Value.String() != "true" {
		t.Fatal("goldie did not take GOLDIE_UPDATE")
	}
	path := saved(t, sampleGolden)
	if mismatchOf(t, Screen(path, screenOf(4, "new"), true)).Expected == nil {
		t.Error("the golden could not be read")
	}
	if err := JSON(path+".json", []byte("1")); !errors.Is(err, ErrMissing) {
		t.Errorf("got %v for a missing golden", err)
	}
	content, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); string(content) != sampleGolden || len(files) != 1 {
		t.Errorf("comparing changed the goldens: %v\n%s", files, content)
	}
}

func TestWrite(t *testing.T) {
	path := filepath.Join(t.TempDir(), "golden", "deploy", "done.txt")
	for _, c := range []struct {
		content string
		want    Change
	}{{"a\n", Created}, {"a\n", Unchanged}, {"b\n", Updated}} {
		change, err := Write(path, []byte(c.content))
		content, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(filepath.Dir(path)); err != nil || change != c.want || string(content) != c.content || len(files) != 1 {
			t.Errorf("%v: got %v, %v, %q among %v", c, change, err, content, files)
		}
	}
	if _, err := Write(filepath.Join(path, "inside.txt"), nil); !errors.Is(err, syscall.ENOTDIR) {
		t.Errorf("got %v for a folder that is a file", err)
	}
	path = saved(t, "\ufeffa\r\n")
	change, err := Write(path, []byte("a\n"))
	if content, _ := os.ReadFile(path); err != nil || change != Unchanged || string(content) != "\ufeffa\r\n" {
		t.Errorf("a file with CRLF and a BOM: got %v, %v, %q", change, err, content)
	}
}

func TestFolder(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	t.Chdir(root)
	if err := errors.Join(os.MkdirAll("scenarios/tools/scenarios", 0o700), os.Mkdir("other", 0o700), os.Symlink("scenarios/tools", "link")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(root, "link"))
	for _, c := range []struct{ scenario, variant, want string }{
		{"deploy.yaml", "", "golden/tools/deploy"},
		{root + "/scenarios/tools/deploy.yaml", "size=60x20,theme=nord", "golden/tools/deploy/size=60x20,theme=nord"},
		{"../v1.2.yml", "", "golden/v1.2"},
		{"scenarios/a.yaml", "", "scenarios/tools/golden/a"},
		{"../../other/a.yaml", "", "other/golden/a"},
	} {
		if got, err := Folder(c.scenario, c.variant); err != nil || got != filepath.Join(root, c.want) {
			t.Errorf("%v: got %s, %v", c, got, err)
		}
	}
	for _, c := range [][2]string{{".yaml", ""}, {"...yaml", ""}, {"a.yaml", ".."}, {"a.yaml", "a/b"}} {
		if got, err := Folder(c[0], c[1]); err == nil {
			t.Errorf("%q: got %s, want an error", c, got)
		}
	}
}
