package workflow

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"drive/engine"
)

const sample = "sample01"

// sampleStore is a copy of testdata/format-1, which must never be rewritten.
func sampleStore(t *testing.T) Store {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format-1")); err != nil {
		t.Fatal(err)
	}
	return Store(dir)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestFormat1AlwaysOpens(t *testing.T) {
	store := sampleStore(t)
	run := must(store.Pick("count", "/project"))
	if run.ID != sample || run.State != Stopped || run.Vars["word"] != "a b" || run.Config != "/project/extra.json" {
		t.Errorf("got %+v", run)
	}
	var shown strings.Builder
	if err := store.Show(t.Context(), run, &Lines{Out: &shown}); err != nil || !strings.Contains(shown.String(), "agent 1 (Plan) done in 400ms\n") || !strings.Contains(shown.String(), "2 done, 1 stopped") {
		t.Errorf("%v:\n%s", err, &shown)
	}

	attempt := must(store.Begin(t.Context(), run))
	defer attempt.Close()
	task := engine.Task{Prompt: "Plan", Agent: "build", Model: "drive/model", Instructions: "Be brief.", Tools: []string{}}
	if got, _ := attempt.checkpoints.Find(task.Key("1")); got != (engine.Checkpoint{Session: "ses_1", Value: "Planned."}) {
		t.Errorf("the first checkpoint is %+v", got)
	}
	task.Prompt, task.Session, task.Schema, task.Tools = "Count 1", "ses_1", map[string]any{"type": "object"}, nil
	if got, _ := attempt.checkpoints.Find(task.Key("2[0].1")); !reflect.DeepEqual(got.Value, map[string]any{"n": json.Number("12345678901234567890")}) {
		t.Errorf("the second checkpoint is %+v", got)
	}
	task.Tools = []string{}
	if _, found := attempt.checkpoints.Find(task.Key("2[0].1")); found {
		t.Error("another input has the same checkpoint")
	}
}

func TestCheckpointsCutAnywhere(t *testing.T) {
	path := sampleStore(t).path(sample, checkpointsFile)
	whole := string(must(os.ReadFile(path)))
	for cut := 0; cut <= len(whole); cut += 1 + cut%5 {
		write(t, path, whole[:cut])
		c := must(openCheckpoints(path))
		if err := c.Save("new", engine.Checkpoint{Value: "v"}); err != nil {
			t.Fatal(err)
		}
		c.file.Close()
		c = must(openCheckpoints(path))
		c.file.Close()
		if want := strings.Count(whole[:cut], "\n") + 1; len(c.earlier) != want || c.earlier["new"].Value != "v" {
			t.Fatalf("cut at %d, it has %v, want %d", cut, c.earlier, want)
		}
	}
}

func TestUnreadableRuns(t *testing.T) {
	for i, c := range []struct{ file, text, want string }{
		{recordFile, `{"format":2,"started":false}`, "a newer drive made the run"},
		{recordFile, `{"format":1,`, "run.json is damaged"},
		{checkpointsFile, "{\"key\":\"a\"}\n\x00\x00\n{\"key\":\"b\"}\n", "line 2 of"},
		{checkpointsFile, "{\"key\":\"a\"}{\"key\":\"b\"}\n{\"key\":\"c\"}\n", "line 1 of"},
	} {
		store := sampleStore(t)
		write(t, store.path(sample, c.file), c.text)
		run, err := store.Pick(sample, "")
		if err == nil {
			_, err = store.Begin(t.Context(), run)
		}
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%d: got %v, want %q", i, err, c.want)
		}
	}
}

func TestOneAttemptAtATime(t *testing.T) {
	store := sampleStore(t)
	run := must(store.Read(sample))
	first := must(store.Begin(t.Context(), run))
	if _, err := store.Begin(t.Context(), run); !strings.Contains(fmt.Sprint(err), "still running") || must(store.Read(sample)).State != Running {
		t.Errorf("a second attempt got %v", err)
	}
	first.Close()
	must(store.Begin(t.Context(), run)).Close()
}
