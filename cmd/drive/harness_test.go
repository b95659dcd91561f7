package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/image/font/gofont/goregular"

	"drive/engine/events"
)

// The variables that name the real OpenCode of each line.
const (
	openCode2 = "DRIVE_OPENCODE"
	openCode1 = "DRIVE_OPENCODE1"
)

// TestMain puts this package's main on PATH as "drive".
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"drive": main}) }

// TestScript runs testdata/script/*.txtar. To run one: go test -run TestScript/NAME.
// Beside testscript's own commands, a script has:
//
//	needs opencode|opencode1...  fails unless $DRIVE_OPENCODE or $DRIVE_OPENCODE1 is there
//	exits CODE PROGRAM ARGS...   is exec, and the exit code must be CODE
//	eventually PROGRAM ARGS...   is exec, repeated until it succeeds
//	setenv NAME                  sets the variable to the last command's output, without its newline
//	instances [ADDRESS]          gives the script its own registry, stopped at its end; the address must be free
//
// The condition [mounts] holds where a user may mount a file system that only they see.
func TestScript(t *testing.T) {
	slots := make(chan struct{}, 2) // More OpenCodes than that only slow each other down.
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			slots <- struct{}{}
			env.Defer(func() { <-slots })
			for _, name := range []string{openCode2, openCode1} {
				env.Setenv(name, os.Getenv(name))
			}
			return nil
		},
		Condition: func(condition string) (bool, error) {
			if condition != "mounts" {
				return false, fmt.Errorf("there is no condition [%s]", condition)
			}
			return exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "none", t.TempDir()).Run() == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"needs": positive(1, needs), "exits": positive(2, exits), "eventually": positive(1, eventually), "setenv": positive(1, setenv),
			"instances": positive(0, instances), "font": positive(1, writeFont),
		},
	})
}

// positive makes a script command that cannot be negated.
func positive(leastArgs int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < leastArgs {
			ts.Fatalf("this command takes no ! and at least %d arguments", leastArgs)
		}
		run(ts, args)
	}
}

// writeFont writes a font that is not the built-in one.
func writeFont(ts *testscript.TestScript, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), goregular.TTF, 0o644))
}

func needs(ts *testscript.TestScript, lines []string) {
	for _, line := range lines {
		variable, known := map[string]string{"opencode": openCode2, "opencode1": openCode1}[line]
		if !known {
			ts.Fatalf("needs takes opencode or opencode1, not %q", line)
		}
		_, err := installed(variable)
		ts.Check(err)
	}
}

func exits(ts *testscript.TestScript, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got, err := codeOf(ts.Exec(args[1], args[2:]...))
	ts.Check(err)
	if got != want {
		ts.Fatalf("the exit code is %d, want %d", got, want)
	}
}

func eventually(ts *testscript.TestScript, args []string) {
	for end := time.Now().Add(2 * time.Minute); ts.Exec(args[0], args[1:]...) != nil; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(end) {
			ts.Fatalf("it never succeeded")
		}
	}
}

func setenv(ts *testscript.TestScript, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

// codeOf is the exit code behind a command's error, or the error if it did not run.
func codeOf(err error) (int, error) {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), nil
	}
	return 0, err
}

func installed(variable string) (string, error) {
	path, err := exec.LookPath(os.Getenv(variable))
	if err != nil {
		return "", fmt.Errorf(`this test needs the real OpenCode in $%s. Run "make test", which installs it`, variable)
	}
	return path, nil
}

// needOpenCode is the program that openCode2 or openCode1 names. The test fails without it.
func needOpenCode(t testing.TB, variable string) string {
	t.Helper()
	path, err := installed(variable)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// outcome is how one "drive test" ended.
type outcome struct {
	Code int
	// Output is standard output and standard error together.
	Output  string
	Results []events.Result
}

// driveTest runs "drive test" with args in this folder, and reads its -json results.
func driveTest(t testing.TB, args ...string) outcome {
	t.Helper()
	out := t.TempDir()
	file := filepath.Join(out, "results.json")
	output, err := exec.CommandContext(t.Context(), "drive", append([]string{"test", "-out", out, "-json", file}, args...)...).CombinedOutput()
	o := outcome{Output: string(output)}
	if o.Code, err = codeOf(err); err != nil {
		t.Fatal(err)
	}
	var results struct{ Results []events.Result }
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &results)
	}
	if err != nil {
		t.Fatalf("drive exited with %d and left no results: %v\n%s", o.Code, err, output)
	}
	o.Results = results.Results
	return o
}
