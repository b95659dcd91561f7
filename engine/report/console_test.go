package report

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"

	"drive/engine/events"
	"drive/engine/terminal"
)

func environment(pairs ...string) func(string) string {
	return func(name string) string {
		for _, pair := range pairs {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

// play runs results through a console, with their events.
func play(t *testing.T, options ConsoleOptions, results ...events.Result) (stdout, stderr string) {
	t.Helper()
	var out, progress strings.Builder
	options.Stdout, options.Stderr = &out, &progress
	console := NewConsole(options)
	for _, r := range results {
		observe, end := console.Begin(r)
		for _, event := range r.Events {
			observe(event)
		}
		end()
		must(t, console.Add(r))
	}
	must(t, console.Close(aRun))
	return out.String(), progress.String()
}

func TestConsoleInALog(t *testing.T) {
	failed := events.Result{
		Name: "b", File: "b.yaml", Variant: "size=60x20", Status: events.Failed, Duration: 2340, Rerun: "drive test b.yaml",
		Failures:     []events.Failure{{Text: "b.yaml:3:5: no.\n  See out/now.png"}},
		RefusedHosts: []string{"example.com"},
		Artifacts:    []events.Artifact{{Kind: events.Screenshot, Path: "out/now.png"}, {Kind: events.LogFile, Path: "out/server.log"}},
	}
	stdout, stderr := play(t, ConsoleOptions{Getenv: environment()},
		events.Result{
			Name: "a", File: "a.yaml", Status: events.Passed, Duration: 12, RefusedHosts: []string{"example.com"},
			Artifacts: []events.Artifact{{Kind: events.Screenshot, Path: "out/same.png"}, {Kind: events.Sandbox, Path: "box"}},
			Events:    []events.Event{{Golden: &events.Golden{Path: "old.txt", Status: events.Unused}}},
		},
		failed,
		events.Result{Name: "c", File: "c.yaml", Status: events.Flaky, Rerun: "drive test c.yaml", Earlier: []events.Result{{Failures: []events.Failure{{Text: "c.yaml:1:1: late."}}}}},
		events.Result{Name: "d", File: "d.yaml", Status: events.Skipped, Reason: "later"},
		events.Result{Name: "e", File: "e.yaml", Status: events.KnownFailure, Reason: "a bug", Failures: failed.Failures},
		events.Result{Name: "f", File: "f.yaml", Status: events.Interrupted},
	)
	const want = `PASS  a (a.yaml, 12ms)
      golden unused: old.txt (no step names it; -update removes it)
      sandbox: box
FAIL  b (b.yaml [size=60x20], 2.3s)
b.yaml:3:5: no.
  See out/now.png
      log: out/server.log
      refused hosts: example.com

FLAKY c (c.yaml, 0ms)
      flaky: it passed only on attempt 2
      attempt 1 of 2 failed:
c.yaml:1:1: late.

SKIP  d (d.yaml)
      skipped: later
KNOWN e (e.yaml, 0ms)
      known failure: a bug
STOP  f (f.yaml, 0ms)
      interrupted

To run one again:
FAIL  b [size=60x20]
      drive test b.yaml
FLAKY c
      drive test c.yaml

6 scenarios in 1.5s, 1 flaky, 1 known failure, 1 interrupted
1 passed, 1 failed, 1 skipped
`
	if stdout != want || stderr != "" {
		t.Errorf("stdout:\n%s\nstderr:\n%s", stdout, stderr)
	}
}

func TestVerboseLabelsEachEvent(t *testing.T) {
	_, stderr := play(t, ConsoleOptions{Verbose: true, Getenv: environment()}, events.Result{Name: "a", Events: []events.Event{
		{At: 10, Begin: &events.Step{Number: 1, Text: "submit: hi"}},
		{At: 20, Request: &events.Request{Number: 1, Kind: "chat", News: "hi\nthere"}},
		{At: 30, Reply: &events.Reply{Request: 1, Text: "ok", ToolCalls: []events.ToolCall{{Tool: "shell", Input: "{}"}}, End: "tool-calls"}},
		{At: 40, Call: &events.ToolCall{ID: "c1", Tool: "shell", Input: "{}"}},
		{At: 50, Settled: &events.ToolEnd{ID: "c1", Status: "cancelled"}},
	}})
	const want = `[a 0.01s] step 1: submit: hi
[a 0.02s] request 1 (chat): hi\nthere
[a 0.03s] reply 1 (tool-calls): ok [shell {}]
[a 0.04s] call c1: shell {}
[a 0.05s] call c1 cancelled
`
	if stderr != want {
		t.Error(stderr)
	}
}

func TestUsersTextIsNoCommand(t *testing.T) {
	stdout, stderr := play(t, ConsoleOptions{Verbose: true, Getenv: environment("GITHUB_ACTIONS=true")}, hostileResults(t)...)
	if all := stdout + stderr; Safe(all) != all || strings.Contains(all, "##[") {
		t.Errorf("unsafe output: %q", all)
	}
	commands := map[string]int{}
	for line := range strings.Lines(stdout + stderr) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "::") {
			commands[strings.Fields(line)[0]]++
		}
	}
	if got := fmt.Sprint(commands); got != "map[::error:1 ::warning:1]" {
		t.Errorf("the commands are %s", got)
	}
}

func TestAnnotation(t *testing.T) {
	working, err := os.Getwd()
	must(t, err)
	got := annotations(events.Result{Name: "a::b, c", Status: events.Failed, Failures: []events.Failure{{File: "x,y.yaml", Line: 3, Column: 5, Text: "100%0A\nnext"}}}, working+"/..")
	if want := "::error file=report/x%2Cy.yaml,line=3,col=5,title=a%3A%3Ab%2C c::100%250A%0Anext\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestScenariosNeverWaitForOutput(t *testing.T) {
	unread, stderr := io.Pipe()
	console := NewConsole(ConsoleOptions{Stdout: io.Discard, Stderr: stderr, Verbose: true, Getenv: environment()})
	var scenarios sync.WaitGroup
	for range 4 {
		scenarios.Go(func() {
			observe, end := console.Begin(events.Result{Name: strings.Repeat("n", 4096)})
			defer end()
			for range 600 {
				observe(events.Event{Call: &events.ToolCall{}})
			}
		})
	}
	scenarios.Wait()
	go func() { stderr.CloseWithError(console.Close(aRun)) }()
	trace, err := io.ReadAll(unread)
	must(t, err)
	if !bytes.HasSuffix(trace, []byte("left out, because the output was not being read)\n")) {
		t.Errorf("the trace ends with %q", trace[len(trace)-80:])
	}
}

func TestLiveAreaFitsAndLeavesNothing(t *testing.T) {
	for _, noColor := range []string{"", "1"} {
		master, tty, err := pty.Open()
		must(t, err)
		defer master.Close()
		defer tty.Close()
		must(t, pty.Setsize(master, &pty.Winsize{Cols: 30, Rows: 8}))
		emulator := terminal.NewEmulator(terminal.Size{Cols: 30, Rows: 8}, terminal.Dark, io.Discard)
		await := func(want string) {
			t.Helper()
			timeout := time.AfterFunc(30*time.Second, func() { tty.Close() })
			defer timeout.Stop()
			for strings.TrimSpace(age.ReplaceAllString(emulator.Screen().String(), "Ns")) != want {
				if _, err := io.CopyN(emulator, master, 1); err != nil {
					t.Fatalf("the screen is\n%s\nnot\n%s", emulator.Screen(), want)
				}
			}
		}

		console := NewConsole(ConsoleOptions{Stdout: tty, Stderr: tty, Total: 2, Getenv: environment("NO_COLOR=" + noColor)})
		observe, _ := console.Begin(events.Result{Name: "slow"})
		observe(events.Event{Begin: &events.Step{Number: 1, Text: "submit: 你好你好你好你好你好"}})
		await("0 of 2 done, 1 running\nNs slow > submit: 你好你…")
		must(t, console.Add(events.Result{Name: "a", File: "a.yaml", Status: events.Passed}))
		await("PASS  a (a.yaml, 0ms)\n1 of 2 done, 1 running\nNs slow > submit: 你好你…")
		must(t, console.Close(aRun))
		await("PASS  a (a.yaml, 0ms)\n\n1 scenario in 1.5s\n1 passed, 0 failed")
		if colored := emulator.Screen().Rows[0][0].Style != (terminal.Style{}); colored != (noColor == "") {
			t.Errorf("with NO_COLOR=%s, coloured is %v", noColor, colored)
		}
	}
}

var age = regexp.MustCompile(`(?m)^ +\d+s`)
