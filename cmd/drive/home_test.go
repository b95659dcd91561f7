package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"drive/cmd/drive/internal/hometest"
	"drive/engine"
	"drive/engine/model"
)

// TestAtHome runs testdata/home/*.txtar, the tests of the commands that use the user's own
// OpenCode, on each line; a script whose name ends in -v2 runs on OpenCode 2 only. Its user.yaml
// is the user's home, project and model (see hometest.Open), and it starts in that project.
// Beside TestScript's commands and the conditions [v1] and [v2], it has:
//
//	step STEP   does a step, such as 'queue: Hello' or 'expectRequests: {count: 2}'
//	held NAME   waits until a reply stands at that hold
//	collect FILE  starts an OpenTelemetry collector, which adds a line to the file for each span
//	other ...   is another OpenCode process of the user's; see other
//	tidy        waits until no process has the user's environment
func TestAtHome(t *testing.T) {
	for _, line := range []struct{ name, variable string }{{"v2", openCode2}, {"v1", openCode1}} {
		t.Run(line.name, func(t *testing.T) {
			scripts, _ := filepath.Glob("testdata/home/*.txtar")
			var files []string
			for _, script := range scripts {
				if line.name == "v2" || !strings.HasSuffix(script, "-v2.txtar") {
					files = append(files, script)
				}
			}
			slot, program := make(chan struct{}, 1), needOpenCode(t, line.variable)
			testscript.Run(t, testscript.Params{
				Files: files,
				Setup: func(env *testscript.Env) error {
					slot <- struct{}{}
					env.Defer(func() { <-slot })
					return moveIn(env, program)
				},
				Condition: func(condition string) (bool, error) { return condition == line.name, nil },
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"exits": positive(2, exits), "eventually": positive(1, eventually), "setenv": positive(1, setenv),
					"step": positive(1, doStep), "held": positive(1, held), "tidy": positive(0, tidy), "collect": positive(1, collect),
					"other": positive(1, other),
				},
			})
		})
	}
}

type homeKey struct{}

func moveIn(env *testscript.Env, program string) error {
	home, err := hometest.Open(context.Background(), program, filepath.Join(env.WorkDir, "user.yaml"))
	if err != nil {
		return err
	}
	env.Defer(home.Close)
	env.Values[homeKey{}], env.Cd = home, string(home.Project())
	env.Vars = append(env.Vars, home.Env()...)
	return nil
}

func homeOf(ts *testscript.TestScript) *hometest.Home { return ts.Value(homeKey{}).(*hometest.Home) }

func doStep(ts *testscript.TestScript, args []string) {
	ts.Check(homeOf(ts).Step(context.Background(), strings.Join(args, " ")))
}

func held(ts *testscript.TestScript, args []string) {
	home := homeOf(ts)
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	ts.Check(home.Await(ctx, func() error {
		if slices.ContainsFunc(home.Model.Held(), func(hold *model.Hold) bool { return hold.Name == args[0] }) {
			return nil
		}
		return engine.NotYetf("no reply stands there.")
	}))
}

// tidy sees nothing where there is no /proc.
func tidy(ts *testscript.TestScript, _ []string) {
	home := homeOf(ts)
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	ts.Check(home.Poll(ctx, func() error {
		files, _ := filepath.Glob("/proc/[0-9]*/environ")
		for _, file := range files {
			if env, _ := os.ReadFile(file); strings.Contains(string(env), "PROJECT="+string(home.Project())+"\x00") {
				ts.Logf("%s is of a process that is still there", file)
				return engine.NotYetf("a process is left.")
			}
		}
		return nil
	}))
}
