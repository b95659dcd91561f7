package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v3"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	fileComment = regexp.MustCompile(`\A# (\S+)\n`)
	// link is one to a file of the project.
	link = regexp.MustCompile(`\]\(([^:)#]+)[^:)]*\)`)
)

// pages gives the text of each hand-written page, by its path.
func pages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../docs/*.md")
	texts := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	delete(texts, "../../docs/reference.md") // Package steps loads its examples.
	return texts
}

func TestLinksInDocsLeadSomewhere(t *testing.T) {
	for page, text := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

// TestDocs tries each page's examples in a folder of its own. A yaml block whose first line is a comment
// with a path is saved there. The scenarios among them must pass, and then every sh block, in order.
// A shell block needs a person, a model or a checkout, so only its commands and options must exist.
func TestDocs(t *testing.T) {
	needOpenCode(t, openCode2)
	for page, text := range pages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			dir, script := t.TempDir(), ""
			for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
				switch kind, body := block[1], block[2]; kind {
				case "yaml":
					script = saveExample(t, dir, body) + script
				case "sh":
					script += body
				case "shell":
					checkCommandLines(t, body)
				}
			}
			if _, err := os.Stat(filepath.Join(dir, "scenarios")); err == nil {
				script = "drive test -update\n" + script
			}
			cmd := exec.CommandContext(t.Context(), "sh", "-exc", script)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "HOME="+dir, "TMPDIR="+privateTemp(t, t.Cleanup), "XDG_STATE_HOME=", "XDG_RUNTIME_DIR=")
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

// saveExample gives the command that checks the file, unless it is a scenario.
func saveExample(t *testing.T, dir, text string) (check string) {
	name := fileComment.FindStringSubmatch(text)
	if name == nil {
		t.Fatalf("this example does not start with its file's name, so it cannot be tried:\n%s", text)
	}
	path := filepath.Join(dir, name[1])
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	switch folder, _, _ := strings.Cut(name[1], "/"); folder {
	case "scenarios":
		return ""
	case ".github":
		return "actionlint " + name[1] + "\n"
	}
	return "drive check " + name[1] + "\n"
}

func checkCommandLines(t *testing.T, block string) {
	for line := range strings.Lines(block) {
		line, _, _ = strings.Cut(line, " # ")
		_, words, isDrive := strings.Cut(" "+line, " drive ")
		command := app()
		for i, word := range strings.Fields(words) {
			flag, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
			if inner := command.Command(word); !isDrive || word == "|" {
				break
			} else if inner != nil {
				command = inner
			} else if i == 0 || len(command.Commands) > 0 || word[0] == '-' && !command.SkipFlagParsing && !hasFlag(command.Flags, flag) {
				t.Errorf("drive does not know %q in: %s", word, line)
			}
		}
	}
}

func hasFlag(flags []cli.Flag, name string) bool {
	return slices.ContainsFunc(flags, func(flag cli.Flag) bool { return slices.Contains(flag.Names(), name) })
}
