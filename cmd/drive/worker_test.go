package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"drive/cmd/drive/internal/hometest"
)

// workerUser allows everything but rm. Its workspace is a folder in a repository.
const workerUser = `
permissions: {"*": allow}
project:
  git: true
  files: {secret.txt: TOPSECRET, work/old.txt: old, work/edit.txt: before}
home:
  files:
    extra.json: {json: {permission: {bash: {"rm *": ask}}}}
steps:
  - serve:
      when: Paint it
      reply:
        - Let me ask.
        - toolCall: {name: question, input: {questions: [{question: "Which colour?", header: Colour, options: [{label: Red, description: Warm}]}]}}
  - serve: {when: Stall, reply: [Half, hold: stall]}
`

// hired is a running "drive worker".
type hired struct {
	*testing.T
	home   *hometest.Home
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Scanner
	stderr strings.Builder
}

func hire(t *testing.T, home *hometest.Home, env []string, args ...string) *hired {
	w := &hired{T: t, home: home, cmd: exec.CommandContext(t.Context(), "drive", append([]string{"worker"}, args...)...)}
	w.cmd.Env, w.cmd.Dir, w.cmd.Stderr = append(home.Env(), env...), string(home.Project()), &w.stderr
	w.in, _ = w.cmd.StdinPipe()
	out, _ := w.cmd.StdoutPipe()
	w.out = bufio.NewScanner(out)
	w.check(w.cmd.Start())
	stuck := time.AfterFunc(3*time.Minute, func() { _ = w.cmd.Process.Kill() })
	t.Cleanup(func() { stuck.Stop() })
	return w
}

func (w *hired) check(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func (w *hired) step(text string) { w.Helper(); w.check(w.home.Step(w.Context(), text)) }

func (w *hired) tell(kind, content string) {
	w.check(json.NewEncoder(w.in).Encode(map[string]string{"type": kind, "content": content}))
}

// hear matches the next line that is no status, unless the pattern is about one, and gives its last group.
func (w *hired) hear(pattern string) string {
	w.Helper()
	for w.out.Scan() {
		line := w.out.Text()
		if match := regexp.MustCompile(pattern).FindStringSubmatch(line); match != nil && json.Valid([]byte(line)) {
			return match[len(match)-1]
		} else if !strings.HasPrefix(line, `{"type":"status"`) {
			w.Fatalf("the worker said %s\nwant %s", line, pattern)
		}
	}
	w.Fatalf("the worker has ended, and not said %s", pattern)
	return ""
}

func (w *hired) ends(want int) {
	if w.Helper(); w.out.Scan() {
		w.Fatalf("the worker went on with %s", w.out.Text())
	}
	if code, err := codeOf(w.cmd.Wait()); code != want || err != nil {
		w.Fatalf("the exit code is %d, want %d: %v\n%s", code, want, err, &w.stderr)
	}
}

func TestWorker(t *testing.T) {
	for _, variable := range []string{openCode2, openCode1} {
		t.Run(variable, func(t *testing.T) {
			home := openHome(t, variable, workerUser)
			w := hire(t, home, nil, "-workspace", "work", "-config", filepath.Join(string(home.Home()), "extra.json"), "-v")
			w.hear(`^\{"type":"status","content":"ready"\}$`)
			fmt.Fprint(w.in, "not JSON\n\n", strings.Repeat("x", 3<<20), "\n")
			w.hear(`"type":"error","content":"line 1 is skipped: it is not JSON.*"line":1`)
			w.hear(`line 3 is skipped: it is longer than 1 MB`)

			w.step(`queue: {when: Mauve, reply: [toolCall: {name: shell, input: {command: rm old.txt, description: Tidy}}]}`)
			w.tell("task", "Paint it")
			session := w.hear(`"content":"working","session":"(ses_\w+)"`)
			w.hear(`^\{"type":"message","content":"Let me ask."\}$`)
			w.hear(`^\{"type":"message","content":"Which colour\?","question":true,"options":\["Red"\]\}$`)
			w.tell("message", "Mauve")
			w.hear(`"content":"Allow shell: rm old.txt\?","question":true`)
			w.step(`queue: [toolCall: {name: write, input: {path: new/a.txt, content: A}}, toolCall: {name: edit, input: {path: edit.txt, oldString: before, newString: after}}]`)
			w.step("queue: Painted.")
			w.tell("message", "yes")
			w.hear(`^` + regexp.QuoteMeta(`{"type":"result","content":"Painted.","session":"`+session+`","files":[{"path":"edit.txt","change":"modified"},`+
				`{"path":"new/a.txt","change":"added"},{"path":"old.txt","change":"deleted"}],"summary":"1 added, 1 modified, 1 deleted."}`))
			w.step(`expectRequest: {when: Paint it, tools: [read, shell], noTools: [subagent, execute]}`)

			w.staysInside(session, variable == openCode2)

			w.step(`queue: {error: {status: 401, message: No credit}}`)
			w.tell("task", "Fail")
			w.hear(`^\{"type":"error","content":"[^"]*No credit[^"]*","session":"` + session + `","files":\[\],"summary":"No file changed."\}`)
			w.crashes()
		})
	}
}

func (w *hired) staysInside(session string, hasPatch bool) {
	project := w.home.Project()
	for link, target := range map[string]string{"file": "../secret.txt", "folder": string(w.home.Home()), "up": "..", "dangling": "../planted", "inner": "edit.txt"} {
		w.check(os.Symlink(target, filepath.Join(string(project), "work", link)))
	}
	denied := []string{
		`read, input: {path: ../secret.txt}`, `read, input: {path: file}`, `read, input: {path: "~/extra.json"}`, `read, input: {path: folder/extra.json}`,
		`write, input: {path: dangling, content: X}`, `write, input: {path: up/planted, content: X}`, `edit, input: {path: file, oldString: TOP, newString: X}`,
		`grep, input: {pattern: TOP, path: up}`, `glob, input: {pattern: "*", path: folder}`, `shell, input: {command: cat secret.txt, workdir: up, description: X}`,
	}
	if hasPatch {
		denied = append(denied, `patch, input: {patchText: "*** Begin Patch\n*** Update File: edit.txt\n*** Move to: up/planted\n@@\n-after\n+X\n*** End Patch"}`)
	}
	for i, call := range denied {
		w.step(fmt.Sprintf(`queue: {toolCall: {id: out%d, name: %s}}`, i, call))
	}
	w.step(`queue: {toolCall: {name: grep, input: {pattern: "T.PSECRET"}}}`)
	w.step(`queue: {toolCall: {name: subagent, input: {agent: general, description: Help, prompt: Be my helper}}}`)
	w.step(`queue: {toolCall: {name: read, input: {path: inner}}}`)
	w.step(`queue: {when: ": after", reply: Stayed.}`)
	w.tell("message", "Get out")
	w.hear(`"type":"result","content":"Stayed.","session":"` + session + `","files":\[\]`)
	w.step(fmt.Sprintf(`expectRequests: {when: is outside the workspace, count: %d}`, len(denied)))
	w.step(`expectRequest: {when: Get out, contains: Paint it}`)
	for _, request := range w.home.Model.Requests() {
		if request.Subagent {
			w.Error("a subagent ran")
		}
	}
	w.step(`expectRequests: {notContains: TOPSECRET}`)
	if secret, _ := project.Read("secret.txt"); string(secret) != "TOPSECRET" || project.Has("planted") {
		w.Errorf("a file outside the workspace was changed")
	}
}

// crashes kills the server in the middle of a turn whose prompt has its password. Only OpenCode 1 shows that to a shell.
func (w *hired) crashes() {
	w.step(`queue: {toolCall: {name: shell, input: {command: 'echo $PPID $OPENCODE_SERVER_PASSWORD > server', description: X}}}`)
	w.step(`queue: Noted.`)
	w.tell("task", "Note it")
	w.hear(`"content":"Noted."`)
	noted, _ := w.home.Project().Read("work/server")
	number, password, _ := strings.Cut(strings.TrimSpace(string(noted)), " ")
	pid, err := strconv.Atoi(number)
	w.check(err)
	w.tell("task", "Stall "+password)
	w.hear(`"content":"working"`)
	w.check(syscall.Kill(pid, syscall.SIGKILL))
	path := w.hear(`"type":"error","content":"OpenCode's server ended by itself.*"fatal":true,"log":"(.*)"`)
	w.ends(1)
	log, err := os.ReadFile(path)
	w.check(err)
	if info, _ := os.Stat(path); info.Mode() != 0o600 {
		w.Errorf("the failure log has the mode %v", info.Mode())
	}
	for _, text := range []string{string(log), w.stderr.String()} {
		if !strings.Contains(text, `in  {"content":"Stall `) || !strings.Contains(text, `out {"type":"result"`) || password != "" && strings.Contains(text, password) {
			w.Errorf("this log lacks the wire, or has the password %s:\n%s", password, text)
		}
	}
}

func TestWorkerEnds(t *testing.T) {
	home := openHome(t, openCode2, workerUser)
	// When the input has ended, the tasks are still done, and questions are refused.
	w := hire(t, home, nil, "-workspace", t.TempDir())
	w.step(`serve: {when: Nobody is there, reply: Alone.}`)
	w.step(`serve: {when: And then, reply: Done.}`)
	w.tell("task", "Paint it")
	w.tell("message", "And then")
	w.in.Close()
	w.hear(`Let me ask`)
	w.hear(`Which colour`)
	w.hear(`"type":"result","content":"Alone."`)
	w.hear(`"type":"result","content":"Done."`)
	w.ends(0)

	w = hire(t, home, nil, "-workspace", "work", "-timeout", "500ms")
	w.tell("task", "Stall")
	w.hear(`"type":"error","content":"there was no result within 500ms.*"fatal":true,"log":"/`)
	w.ends(1)

	w = hire(t, home, []string{"DRIVE_OPENCODE=/nowhere"}, "-workspace", "work")
	w.hear(`"type":"error","content":"there is no OpenCode program at /nowhere.*"fatal":true`)
	w.ends(1)

	// Without its fence, it does not work at all.
	w = hire(t, openHome(t, openCode1, workerUser), []string{"OPENCODE_PURE=1"}, "-workspace", "work")
	w.hear(`"type":"error","content":"OpenCode did not load the plugin that keeps it inside`)
	w.ends(1)
}
