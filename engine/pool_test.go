package engine_test

import (
	"context"
	"slices"
	"testing"

	"drive/engine"
	"drive/scenario"
	"drive/steps"
)

// litter leaves every mark that a scenario on a shared server can.
const litter = `project: {git: true}
permissions: {shell: ask}
title: Old session
tools: [{name: leftover, description: From the first scenario}, todowrite, patch]
config: {username: first, commands: {zzqx: {template: x}}}
steps:
  - server
  - submit: /themes
  - waitFor: Themes
  - type: dracula
  - press: enter
  - waitForGone: Themes
  - expectFile: {home: true, path: .config/opencode/cli.json, contains: dracula}
  - queue: {toolCall: {name: shell, input: {command: "touch ~/litter $TMPDIR/litter litter"}}}
  - queue: {toolCall: {name: shell, input: {command: "sleep 1000", background: true}}}
  - queue: {error: {status: 401, message: An old toast}}
  - submit: First prompt
  - click: Always allow
  - waitFor: sleep 1000
  - click: Always allow
  - waitFor: An old toast
  - expectFile: {home: true, path: litter}
`

// witness would notice each of them. Its root commit is the same as litter's.
const witness = `project: {git: true}
permissions: {shell: ask}
steps:
  - server
  - screenshot: home
  - press: up
  - expectAbsent: {text: First prompt, in: prompt}
  - type: /zzqx
  - waitFor: No matching
  - press: [ctrl+c]
  - submit: /sessions
  - waitFor: Sessions
  - screenshot: sessions
  - press: esc
  - queue: {toolCall: {name: shell, input: {command: "touch probe; ls ~/litter $TMPDIR/litter litter 2>&1 | grep -c 'No such'"}}}
  - queue: Done.
  - submit: Second prompt
  - click: Allow once
  - expectRequest: {noTools: [leftover, todowrite, patch], notContains: [First prompt, sleep 1000]}
  - expectMessages: {user: Second prompt}
  - screenshot: answer
  - report
`

// noting is the language with a step, "server", that notes which server is in use.
func noting(pids *[]int) *engine.Language {
	return with(engine.Define(engine.Spec{Name: "server"}, func(_ context.Context, b *engine.Branch, _ struct{}) error {
		*pids = append(*pids, b.ServerPid())
		return nil
	}))
}

func TestNothingLeaksThroughAWarmServer(t *testing.T) {
	var pids []int
	language, witnessFile := noting(&pids), write(t, witness)
	fresh := options(t)
	fresh.Goldens = engine.UpdateGoldens
	mustPass(t, play(t, language, witnessFile, fresh))

	warm := options(t)
	warm.Goldens, warm.Pool = engine.CompareGoldens, &engine.Pool{}
	defer warm.Pool.Close()
	mustPass(t, play(t, language, write(t, litter), warm))
	mustPass(t, play(t, language, witnessFile, warm))
	// The folder that was a git project a moment ago is a plain one now.
	mustPass(t, play(t, language, write(t, "steps:\n  - server\n  - waitFor: ~/project\n  - expectAbsent: \":main\"\n"), warm))
	if len(slices.Compact(pids)) != 2 {
		t.Errorf("the servers were %v; want one for the fresh run, and one for all others", pids)
	}
}

func TestAServerThatMayBeMarkedIsNotUsedAgain(t *testing.T) {
	var pids []int
	language, warm := noting(&pids), options(t)
	warm.Pool = &engine.Pool{}
	defer warm.Pool.Close()
	// Its turn would go on after its TUI is gone.
	if result := play(t, language, write(t, "steps:\n  - server\n  - submit: Hello\n  - reply: {hold: open}\n"), warm); len(result.Failures) != 1 {
		t.Fatalf("got %s: %+v", result.Status, result.Failures)
	}
	// A plugin that arrives in mid-run could keep things in globalThis or its storage.
	mustPass(t, play(t, language, write(t, `steps:
  - server
  - writeFile:
      path: .opencode/plugins/late.js
      content: |
        import { writeFileSync } from "node:fs"
        export default { id: "late", setup(ctx) { writeFileSync(ctx.location.directory + "/loaded", "") } }
  - expectFile: loaded
`), warm))
	// The program behind a terminal pane is unpacked into the home, once.
	mustPass(t, play(t, language, write(t, `steps:
  - server
  - submit: Hello
  - reply: Hi.
  - waitForIdle
  - press: ctrl+p
  - submit: New terminal
  - waitFor: {regex: '[$#] *$'}
`), warm))
	mustPass(t, play(t, language, write(t, "steps: [server, submit: '!sleep 600', waitFor: 1 shell, press: ctrl+c, waitForExit]\n"), warm))
	mustPass(t, play(t, language, write(t, "steps: [server]\n"), warm))
	if len(slices.Compact(slices.Clone(pids))) != 5 {
		t.Errorf("the servers were %v; want three", pids)
	}
}

func TestWhichScenariosShareAServer(t *testing.T) {
	const idle = "steps: [waitForIdle]\n"
	for text, want := range map[string]bool{
		idle: true,
		"permissions: {shell: ask}\ntools: [shell]\nconfig: {username: x}\nproject: {git: true, files: {a: b}}\n" + idle: true,
		"project: {files: {.opencode/plugins/a.js: x}}\n" + idle:                                                         false,
		"project: {files: {opencode.json: '{}'}}\n" + idle:                                                               false,
		"config: {plugins: [x]}\n" + idle:                                                                                false,
		"home: {files: {a: b}}\n" + idle:                                                                                 false,
		"env: {A: b}\n" + idle:                                                                                           false,
		"internet: true\n" + idle:                                                                                        false,
		"launch: manual\n" + idle:                                                                                        false,
		"steps: [{server: restart}]":                                                                                     false,
		"steps: [{api: /api/info}]":                                                                                      false,
		"steps: [{repeat: {times: 2, steps: [{network: drop}]}}]":                                                        false,
	} {
		plans, err := steps.Language().Plans(write(t, text), scenario.Inputs{})
		if err != nil {
			t.Fatal(err)
		}
		if got := plans[0].SharesServer(); got != want {
			t.Errorf("SharesServer = %t for:\n%s", got, text)
		}
	}
}
