package scenario

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var rewrite = flag.Bool("rewrite", false, "rewrite the expected messages in testdata")

// TestMessages loads each NAME.yaml at the top of an archive, and compares its
// problems with NAME.txt.
func TestMessages(t *testing.T) {
	for _, path := range archives(t) {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			enterFolder(t, archive.Files...)
			var files []txtar.File
			for _, file := range archive.Files {
				name, isCase := strings.CutSuffix(file.Name, ".yaml")
				if !strings.HasSuffix(file.Name, ".txt") {
					files = append(files, file)
				}
				if !isCase || strings.Contains(name, "/") {
					continue
				}
				_, err := testLoader.Load(file.Name, testInputs)
				if err == nil {
					t.Errorf("%s was accepted", file.Name)
					continue
				}
				got := err.Error() + "\n"
				files = append(files, txtar.File{Name: name + ".txt", Data: []byte(got)})
				if want, _ := os.ReadFile(name + ".txt"); got != string(want) && !*rewrite {
					t.Errorf("got:\n%s\nwant (-rewrite updates it):\n%s", got, want)
				}
			}
			if archive.Files = files; *rewrite {
				if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func archives(t testing.TB) []string {
	t.Helper()
	folder, _ := filepath.Abs("testdata")
	paths, _ := filepath.Glob(filepath.Join(folder, "*.txtar"))
	if len(paths) == 0 {
		t.Fatal("no archives in testdata")
	}
	return paths
}

// TestWordsSurvive writes texts without quotes in every kind of place. Each must
// arrive as typed, or be refused with a line to write in which it does.
func TestWordsSurvive(t *testing.T) {
	texts := []string{
		"fix #12", "#ff8800", "## Title", "!git status", "!", "echo one, two", "1,000", "Error: boom", "Note:", "@file.ts", "**bold**",
		"*x", "&x", "&x y", "Which one?", "?", "50%", "%d", "`ls`", "|", "| a | b |", ">", "> quote", "- item", "-", "-v", "[x] done",
		"a[0]", "f() { x }", `say "hi"`, `"hi" she said`, "it's", `C:\new`, "http://a.b/c#d", "1.10", "007", "no", "null", "~", "2026-01-01",
		"press #", ":wq", ":)", "a\t#b", "<<", "=", "第一 #二", "$1 ${HOME}", "!!binary x", "[Pasted ~3 lines]", "a: b #c",
	}
	places := []string{"  - submit: %s", "  - submit:\n      text: %s", "  - submit: {text: %s}", "  - submit: {text: %s, timeout: 1s}"}
	for _, place := range places {
		for _, text := range texts {
			file := "steps:\n" + strings.Replace(place, "%s", text, 1) + "\n"
			scenarios, err := testLoader.LoadText("a.yaml", []byte(file), Inputs{})
			if err != nil {
				problem := err.(Problems)[0] //nolint:errorlint // the documented type
				lines, advice := strings.Split(file, "\n"), strings.Split(problem.Message, "\n")
				row := problem.Pos.Line - 1
				lines[row] = lines[row][:indentation(lines[row])] + strings.TrimSpace(advice[len(advice)-1])
				if scenarios, err = testLoader.LoadText("a.yaml", []byte(strings.Join(lines, "\n")), Inputs{}); err != nil {
					t.Errorf("the advice does not work:\n%v", problem)
					continue
				}
			}
			if got := resolve[textOptions](t, scenarios[0].Steps[0], Scope{}).Text; got != text {
				t.Errorf("%q arrived as %q from:\n%s", text, got, file)
			}
		}
	}
}

func TestExcerptIsHarmless(t *testing.T) {
	_, err := testLoader.LoadText("a.yaml", []byte("steps:\n  - submit: 你好\x1b[2J\u202e\n"), Inputs{})
	equal(t, strings.Split(err.Error(), "\n")[1:], []string{"   2 |   - submit: 你好␛[2J\ufffd", "     |                 ^"})
}

func TestSuggest(t *testing.T) {
	for word, want := range map[string]string{"waitfor": "waitFor", "sumbit": "submit", "txet": "text", "banana": "", "x": "", "IN": "in"} {
		equal(t, nearest(word, []string{"waitFor", "submit", "text", "in", "y"}), want)
	}
}
