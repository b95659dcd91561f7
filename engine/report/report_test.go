package report

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"drive/engine/compare"
	"drive/engine/events"
	"drive/engine/terminal"
)

// storedFile is a real run, with prompts and logs shortened. It is never rewritten.
const storedFile = "testdata/format-1.json"

const hostile = "</script><img src=x onerror=\"document.title='owned'\"><!--<script>]]>&amp;{{.Run}}\x1b[2J\x00\u202e\uffff\xff\r\n::error::x\n \u00a0::stop-commands::x ##[error]x"

var (
	aRun  = Summary{Drive: "1.2.3", Started: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Duration: 1500 * time.Millisecond}
	files = map[string]func(string) (Reporter, error){"junit": NewJUnit, "json": NewJSON, "html": NewHTML}
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func stored(t testing.TB) (results []events.Result) {
	t.Helper()
	_, err := readFile(storedFile, func(r events.Result) error {
		results = append(results, r)
		return nil
	})
	must(t, err)
	return results
}

func feed(t testing.TB, reporter Reporter, summary Summary, results ...events.Result) {
	t.Helper()
	for _, r := range results {
		must(t, reporter.Add(r))
	}
	must(t, reporter.Close(summary))
}

// write gives the path of a new file that holds the results.
func write(t testing.TB, open func(string) (Reporter, error), summary Summary, results ...events.Result) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "new folder", "résults")
	reporter, err := open(path)
	must(t, err)
	feed(t, reporter, summary, results...)
	return path
}

func read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func screenOf(t testing.TB, cols, rows int, output string) events.Screen {
	t.Helper()
	emulator := terminal.NewEmulator(terminal.Size{Cols: cols, Rows: rows}, terminal.Dark, new(strings.Builder))
	_, err := emulator.Write([]byte(output))
	must(t, err)
	return events.Screen(compare.EncodeScreen(emulator.Screen(), true))
}

// hostileResult has hostile in every place that takes text.
func hostileResult(t testing.TB, status events.Status) events.Result {
	const h = hostile
	screen, call := screenOf(t, 80, 5, strings.ReplaceAll(h, "\x1b[2J", "")), events.ToolCall{ID: h, Tool: h, Input: h}
	r := events.Result{
		Name: h, Description: h, Tags: []string{h}, File: h + "/" + h, Variant: h, Status: events.Failed, Reason: h, Rerun: h,
		Failures:      []events.Failure{{File: h, Line: 1, Column: 2, Summary: h, Text: h}},
		Compatibility: &events.Compatibility{Version: h}, RefusedHosts: []string{h}, Artifacts: []events.Artifact{{Kind: events.Video, Path: "a" + h}},
		Events: []events.Event{
			{Begin: &events.Step{Number: 1, Depth: 1, Text: h, Position: h}},
			{Request: &events.Request{Number: 1, Kind: h, Subagent: true, System: h, News: h, Tools: []string{h}}},
			{Reply: &events.Reply{Request: 1, Text: h, Reasoning: h, ToolCalls: []events.ToolCall{call}, End: h}},
			{Call: &call},
			{Settled: &events.ToolEnd{ID: h, Status: h, Output: h}},
			{Golden: &events.Golden{Name: h, Path: h, Status: events.Mismatched, Actual: screen, Expected: h, Diff: h}},
			{Golden: &events.Golden{Name: h, Path: h, Status: events.Unused}},
			{End: &events.StepEnd{Number: 1, Failed: true, Screen: screen}},
			{Output: &events.LogOutput{Source: h, Text: h}},
		},
	}
	r.Earlier, r.Status = []events.Result{r}, status
	return r
}

func hostileResults(t testing.TB) (results []events.Result) {
	for status := range urgency {
		results = append(results, hostileResult(t, status))
	}
	return results
}

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		"a\tb\n你好 👩‍💻":             "a\tb\n你好 👩‍💻",
		"\x1b[2J\r\x00\x7f":        `\x1b[2J\x0d\x00\u007f`,
		"\u009b\u202e\u2066\u2028": `\u009b\u202e\u2066\u2028`,
		"\x9b\uffff":               "\ufffd" + `\uffff`,
	} {
		if got := Safe(text); got != want {
			t.Errorf("Safe(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestUnwritablePathsFailAtOnce(t *testing.T) {
	folder := t.TempDir()
	must(t, os.WriteFile(folder+"/file", nil, 0o666))
	for kind, open := range files {
		for _, path := range []string{folder, folder + "/new/", folder + "/file/below"} {
			if _, err := open(path); err == nil || !strings.HasPrefix(err.Error(), "cannot write the results to "+path+": ") {
				t.Errorf("%s at %s: %v", kind, path, err)
			}
		}
	}
}

func TestFilesAppearWholeAndSorted(t *testing.T) {
	results := stored(t)
	for kind, open := range files {
		folder := t.TempDir()
		path := filepath.Join(folder, "out")
		must(t, os.WriteFile(path, []byte("old"), 0o666))
		reporter, err := open(path)
		must(t, err)
		for i := range results {
			must(t, reporter.Add(results[len(results)-1-i]))
		}
		if entries, _ := os.ReadDir(folder); len(entries) != 1 || read(t, path) != "old" {
			t.Errorf("%s touched the folder before Close: %v", kind, entries)
		}
		must(t, reporter.Close(aRun))
		if read(t, path) != read(t, write(t, open, aRun, results...)) {
			t.Errorf("%s depends on the order in which scenarios end", kind)
		}
	}
}

func TestMemoryHoldsOnlyAnIndex(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // The second empties pools.
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	for kind, open := range files {
		reporter, err := open(filepath.Join(t.TempDir(), "out"))
		must(t, err)
		var at30 int64
		for i := range 300 {
			if i == 30 {
				at30 = heap()
			}
			must(t, reporter.Add(events.Result{Name: fmt.Sprint(i), Status: events.Failed, Failures: []events.Failure{{Text: strings.Repeat("x", 20<<10)}}}))
		}
		if grown := heap() - at30; grown > 270<<10 {
			t.Errorf("%s kept %d bytes for 270 more scenarios", kind, grown)
		}
		must(t, reporter.Close(aRun))
	}
}

type junitRun struct {
	Tests    int        `xml:"tests,attr"`
	Failures int        `xml:"failures,attr"`
	Errors   int        `xml:"errors,attr"`
	Skipped  int        `xml:"skipped,attr"`
	Cases    []testCase `xml:"testsuite>testcase"`
}

func junitOf(t *testing.T, summary Summary, results ...events.Result) (run junitRun) {
	t.Helper()
	must(t, xml.Unmarshal([]byte(read(t, write(t, NewJUnit, summary, results...))), &run))
	return run
}

func TestJUnitMapsEachStatus(t *testing.T) {
	for status, want := range map[events.Status]string{
		events.Passed:       "counts 0 0 0",
		events.Failed:       "counts 1 0 0 failure rerunFailure",
		events.Flaky:        "counts 0 0 0 flakyFailure",
		events.KnownFailure: "counts 0 0 1 skipped",
		events.Skipped:      "counts 0 0 1 skipped",
		events.Interrupted:  "counts 0 1 0 error",
		"unheard of":        "counts 1 0 0 failure rerunFailure",
	} {
		run := junitOf(t, aRun, hostileResult(t, status))
		c, got := run.Cases[0], fmt.Sprint("counts ", run.Failures, run.Errors, run.Skipped)
		for i, present := range []bool{c.Failure != nil, c.Reruns != nil, c.Flakes != nil, c.Skipped != nil, c.Error != nil} {
			if present {
				got += " " + []string{"failure", "rerunFailure", "flakyFailure", "skipped", "error"}[i]
			}
		}
		if got != want || run.Tests != 1 {
			t.Errorf("%s: %d tests, %s, want %s", status, run.Tests, got, want)
		}
		if c.Failure != nil && !strings.HasPrefix(c.Failure.Text, Safe(hostile)) {
			t.Errorf("the message became %q", c.Failure.Text)
		}
	}
}

func TestJUnitOfAnInterruptedRunIsNoPass(t *testing.T) {
	if run := junitOf(t, Summary{Interrupted: true}, events.Result{Status: events.Passed}); run.Errors != 1 || run.Tests != len(run.Cases) {
		t.Errorf("%+v", run)
	}
}

// BenchmarkFiles writes 300 copies of a traced scenario.
func BenchmarkFiles(b *testing.B) {
	results := stored(b)
	for kind, open := range files {
		b.Run(kind, func(b *testing.B) {
			for b.Loop() {
				path := write(b, open, aRun, slices.Repeat(results[len(results)-1:], 300)...)
				b.ReportMetric(float64(len(read(b, path)))/1e6, "MB")
			}
		})
	}
}

func TestSafeJSONKeepsItsValue(t *testing.T) {
	const text = "\x1b\x7f\u009b\u202e\ufffe\U0001fffe😀"
	data, _ := json.Marshal(text)
	safe, back := Safe(string(data)), ""
	if err := json.Unmarshal([]byte(safe), &back); err != nil || back != text || strings.ContainsAny(safe, "\x7f\u009b\u202e") {
		t.Errorf("%q reads as %q: %v", safe, back, err)
	}
}
