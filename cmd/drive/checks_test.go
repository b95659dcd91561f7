package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"drive/engine/events"
)

// A line that must fail ends in "# fails: " and the texts that its message must contain, with && between them.
const failsMark = " # fails: "

// excerpt is the quoted line in a message, which has the mark and so every wanted text.
var excerpt = regexp.MustCompile(`(?m)^ *\d+ \| .*$`)

// TestChecks shows each check failing at its line, and nothing else failing.
func TestChecks(t *testing.T) {
	t.Run("OpenCode2", func(t *testing.T) { playMarked(t, openCode2, "testdata/failing", "testdata/passing") })
	t.Run("OpenCode1", func(t *testing.T) { playMarked(t, openCode1, "testdata/failing-v1") })
}

func playMarked(t *testing.T, variable string, folders ...string) {
	wanted := markedLines(t, folders)
	run := driveTest(t, append([]string{"-opencode", needOpenCode(t, variable), "-parallel", "2"}, folders...)...)
	if run.Code != 1 {
		t.Errorf("the exit code is %d, want 1", run.Code)
	}
	for _, result := range run.Results {
		passed := result.Status == events.Passed || result.Status == events.KnownFailure
		if mustPass := strings.HasPrefix(result.File, "testdata/passing"); mustPass && !passed || !mustPass && result.Status != events.Failed {
			t.Errorf("%s is %s", result.File, result.Status)
		}
		if result.Status == events.KnownFailure {
			continue
		}
		for _, failure := range result.Failures {
			place := fmt.Sprintf("%s:%d", failure.File, failure.Line)
			texts, marked := wanted[place]
			if delete(wanted, place); !marked {
				t.Errorf("an unmarked failure:\n%s", failure.Text)
			}
			if !strings.HasPrefix(failure.Text, place+":") || !strings.Contains(run.Output, place+":") {
				t.Errorf("the message or the console does not name %s", place)
			}
			for _, text := range texts {
				if !strings.Contains(excerpt.ReplaceAllString(failure.Text, ""), text) {
					t.Errorf("the message lacks %q:\n%s", text, failure.Text)
				}
			}
		}
	}
	for place := range wanted {
		t.Errorf("%s did not fail", place)
	}
}

// markedLines gives the wanted texts by file:line.
func markedLines(t *testing.T, folders []string) map[string][]string {
	marked := map[string][]string{}
	for _, folder := range folders {
		if err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".yaml" {
				return err
			}
			data, err := os.ReadFile(path)
			for i, line := range strings.Split(string(data), "\n") {
				if _, texts, found := strings.Cut(line, failsMark); found {
					marked[fmt.Sprintf("%s:%d", path, i+1)] = strings.Split(texts, " && ")
				}
			}
			return err
		}); err != nil {
			t.Fatal(err)
		}
	}
	return marked
}
