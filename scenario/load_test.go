package scenario

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// everything uses each header key, and the YAML that the scan must let through.
const everything = `---
# a comment: with #12 and "a quote
name: 1.10
description: >-
  folded: text #1
  @ more
tags: [no, 007]
project:
  git: true
  from: fixture
  files:
    ./src/${{ word }}.ts: |
      #!/bin/sh
      	- [tab: *x
    data.json: {json: {a: 1}}
    copy: {from: fixture/a}
home: {files: {.rc: ""}}
config: {
  "n": 1.10, octal: 010, hex: 0x1f, date: 2026-01-01, word: no, nothing: null, # why
  url: http://a.b/c#d,
  dir: "${{ project }}/x"
}
tuiConfig:
  list:
  - -1
  - !!str 2
permissions: {"*": ask}
tools:
  - shell
  - name: lookup
    inputSchema: {type: object, required: [q]}
    result: {output: 42, exit: 0, content: [hi, {file: fixture/a, mime: text/plain}]}
viewport: {cols: 80, rows: 24}
terminal: {background: light}
env: {KEY: "${{ env.TOKEN }}", N: 1}
mask: '\d+'
timeout: 1m30s
opencode: {versions: 2, database: file}
expectFailure: {reason: a, contains: b}
vars:
  word: café
  base: &base {text: Hi, nth: 2}
  a: &a one
  b: &b two
steps: #first
  - &greet {submit: Hello} # fine
  - *greet
  - waitFor: {<<: *base, nth: 3, timeout: 2s}
  - waitFor: "two
      lines: #1"
    timeout: 3s
  - queue: [*a, {text: b}, *b]
  - submit:
      # a comment
      #text: that was commented out
      plain text
      on two lines
      ######
  #more steps
  - press: [esc, enter]
  - report
  - report:
    timeout: 1s
---
-- fixture/a --
`

func TestHeader(t *testing.T) {
	s := mustLoad(t, everything)
	h, err := s.HeaderIn("/real")
	if err != nil {
		t.Fatal(err)
	}
	fixture, _ := filepath.Abs("fixture")
	equal(t, []string{s.Name, h.Description, h.Env["KEY"], h.Env["N"]}, []string{"1.10", "folded: text #1 @ more", "s3cret-token", "1"})
	equal(t, h.Tags, []string{"no", "007"})
	equal(t, h.Project.From, DiskPath(fixture))
	equal(t, *h.Project.Files["src/café.ts"].Text, "#!/bin/sh\n\t- [tab: *x\n")
	equal(t, h.Config, map[string]any{
		"n": json.Number("1.10"), "octal": json.Number("10"), "hex": json.Number("31"), "date": "2026-01-01",
		"word": "no", "nothing": nil, "url": "http://a.b/c#d", "dir": "/real/x",
	})
	equal(t, h.TUIConfig["list"], any([]any{json.Number("-1"), "2"}))
	equal(t, h.Tools[1].Result.Output, "42")
	equal(t, h.Viewport, Viewport{80, 24})
	equal(t, h.Mask[0].FindString("a12"), "12")
	equal(t, h.OpenCode, OpenCode{[]int{2}, "optional", "file", "none"})
	equal(t, s.Secrets, []string{"s3cret-token"})
	equal(t, s.KeyPos("tools", "1", "inputSchema", "nope").String(), "a.yaml:31:5")
}

func TestDefaults(t *testing.T) {
	equal(t, mustLoad(t, "steps: [report]").Header, Header{
		Name: "a", Title: "Drive session", Viewport: Viewport{100, 30}, Terminal: Terminal{"dark"}, Timeout: 10 * time.Second,
		OpenCode: OpenCode{[]int{1, 2}, "optional", "", "none"}, Launch: "automatic", Vars: map[string]any{},
	})
}

func TestCommand(t *testing.T) {
	equal(t, mustLoad(t, "program: vi a\nsteps: [report]").Header.Command(), []string{"sh", "-c", "vi a"})
	equal(t, mustLoad(t, "program: [vi a]\nsteps: [report]").Header.Command(), []string{"vi a"})
}

func TestSteps(t *testing.T) {
	steps := mustLoad(t, everything).Steps
	equal(t, resolve[textOptions](t, steps[1], Scope{}).Text, "Hello")
	options, timeout, _ := steps[2].Resolve(Scope{})
	wait := options.(waitOptions)
	equal(t, []any{wait.Text, *wait.Nth, wait.In, timeout}, []any{"Hi", 3, "screen", 2 * time.Second})
	equal(t, []bool{steps[3].Has("text"), steps[3].Has("timeout"), steps[3].Has("in")}, []bool{true, true, false})
	equal(t, resolve[queueOptions](t, steps[4], Scope{}).Reply, []part{{Text: "one"}, {Text: "b"}, {Text: "two"}})
	equal(t, steps[4].String(), "queue: [one, {text: b}, two]")
	equal(t, resolve[textOptions](t, steps[5], Scope{}).Text, "plain text on two lines")
	equal(t, resolve[pressOptions](t, steps[6], Scope{}).Keys, []key{{"esc"}, {"enter"}})
}

func TestEncodingsAgree(t *testing.T) {
	const file = "steps:\n  - submit: |\n      café 👩‍💻\n      two\n  - waitfor: 你好\n"
	describe := func(text string) string {
		scenarios, err := testLoader.LoadText("a.yaml", []byte(text), Inputs{})
		if len(scenarios) != 1 || !scenarios[0].Incomplete || len(scenarios[0].Steps) != 1 {
			t.Fatalf("want an incomplete scenario with its good step, got %v, %v", scenarios, err)
		}
		return resolve[textOptions](t, scenarios[0].Steps[0], Scope{}).Text + err.Error()
	}
	crlf := strings.ReplaceAll(file, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(file)
	for _, variant := range []string{"\ufeff" + file, crlf, little, big} {
		equal(t, describe(variant), describe(file))
	}
	_, err := testLoader.LoadText("a.yaml", []byte("steps:\n  - submit: caf\xe9\n"), Inputs{})
	wantError(t, err, "a.yaml:2:16: the file is not saved as UTF-8")
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("want an error with %q, got %.500v", text, err)
	}
}

const expansions = `
vars:
  version: 1.10
  n: 2
  dir: ${{ project }}/src
  data: {items: [{id: 7}]}
output: {id: "${{ r.id }}"}
steps:
  - submit: ${{ version }}
  - api: {path: "$${{ n }} ${HOME} ${{ data.items.0.id }} ${{ data }}", body: ["${{ version }}", "${{ cli }}"], ratio: "${{ env.COUNT }}", as: r}
  - submit: ${{ r.text }} in ${{ dir }} of ${{ session }}
  - waitFor: {text: a, nth: "${{ r.id }}"}
`

func TestExpansion(t *testing.T) {
	in := testInputs
	in.Vars = map[string]string{"cli": "3"}
	scenarios, err := loadText(t, expansions, in)
	if err != nil {
		t.Fatal(err)
	}
	s := scenarios[0]
	first, _ := s.Steps[0].Static()
	equal(t, first, any(textOptions{"1.10"}))
	equal(t, resolve[apiOptions](t, s.Steps[1], s.Values), apiOptions{
		`${{ n }} ${HOME} 7 {"items":[{"id":7}]}`, []any{json.Number("1.10"), json.Number("3")}, 4, "r",
	})
	if _, static := s.Steps[2].Static(); static {
		t.Error("a step that uses a result is static")
	}
	scope := s.Values.With("project", "/p").With("r", map[string]any{"text": "${{ n }}: #1", "id": 100}).
		With("session", func() (any, error) { return "ses_1", nil })
	equal(t, resolve[textOptions](t, s.Steps[2], scope).Text, "${{ n }}: #1 in /p/src of ses_1")
	_, _, err = s.Steps[3].Resolve(scope)
	wantError(t, err, `a.yaml:12:29: "nth" cannot be more than 99`)
	_, _, err = s.Steps[2].Resolve(scope.With("session", func() (any, error) { return nil, errors.New("none yet") }))
	wantError(t, err, "${{ session }} has no value: none yet.")
	output, _ := s.Output(scope)
	equal(t, output, any(map[string]any{"id": json.Number("100")}))
}

func TestMatrix(t *testing.T) {
	const file = "vars: {all: [60x20, 80x24], label: 'at ${{ size }}'}\nmatrix: {theme: [nord, ../a, a, A], size: '${{ all }}'}\nviewport: ${{ size }}\nsteps: [submit: '${{ label }}']"
	scenarios, err := loadText(t, file, Inputs{})
	if err != nil {
		t.Fatal(err)
	}
	folders := map[string]bool{}
	for _, s := range scenarios {
		folders[strings.ToLower(s.Variant)] = true
		equal(t, filepath.Base(s.Variant), s.Variant)
		equal(t, resolve[textOptions](t, s.Steps[0], s.Values).Text, "at "+s.Header.Viewport.String())
	}
	equal(t, len(folders), 8)
	equal(t, scenarios[1].Variant, "size=80x24,theme=nord")
	pinned, _ := loadText(t, file, Inputs{Vars: map[string]string{"theme": "mine"}})
	equal(t, []string{pinned[0].Variant, pinned[len(pinned)-1].Variant}, []string{"size=60x20,theme=mine", "size=80x24,theme=mine"})
}

const includes = `
vars: {part: lib}
steps:
  - api: {path: a, as: r}
  - include: {file: "${{ part }}/a.yaml", vars: {item: "${{ r }}", was: "${{ r }}"}}
  - submit: ${{ r }} ${{ inner }}
-- lib/a.yaml --
vars: {was: unused, greeting: "Hi ${{ was }}"}
steps:
  - api: {path: b, as: r}
  - submit: ${{ greeting }} ${{ item }} ${{ r }}
  - pipeline:
      items: [x]
      steps:
        - submit: ${{ item }} ${{ was }}
  - include: b.yaml
-- lib/b.yaml --
- api: {path: c, as: inner}
- submit: ${{ item }}
`

func TestIncludeKeepsItsLocals(t *testing.T) {
	s := mustLoad(t, includes)
	var said []string
	var run func(steps []Step, scope Scope) Scope
	run = func(steps []Step, scope Scope) Scope {
		for _, step := range steps {
			switch options := resolve[any](t, step, scope).(type) {
			case apiOptions:
				scope = scope.With(options.As, options.Path)
			case textOptions:
				said = append(said, options.Text)
			case includeOptions:
				scope = run(options.File.Steps, scope)
			case pipelineOptions:
				run(options.Steps, scope.With("item", options.Items[0]))
			}
		}
		return scope
	}
	run(s.Steps, s.Values)
	equal(t, said, []string{"Hi a a b", "x a", "a", "b c"})
	equal(t, len(s.Steps[1].Children()), 4)
}

func TestParseStep(t *testing.T) {
	step, err := testLoader.ParseStep("send", "submit: Hi ${{ who }}\ntimeout: 2s")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, resolve[textOptions](t, step, Scope{}.With("who", "Ada")).Text, "Hi Ada")
	_, _, err = step.Resolve(Scope{})
	wantError(t, err, `no value called "who"`)
	_, err = testLoader.ParseStep("send", "submit: fix #12")
	wantError(t, err, `submit: "fix #12"`)
}

func TestLimits(t *testing.T) {
	lines := func(count int, format string) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, format, i+1, i)
		}
		return text.String()
	}
	const steps = "steps: [report]\n"
	for want, file := range map[string]string{
		"larger than the limit":   strings.Repeat("#", MaxFileSize+1),
		"nested more than":        "config: " + strings.Repeat("[", 1<<20),
		"aliases (*name)":         steps + "vars:\n  a0: &a0 [x]\n" + lines(40, "  a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d]\n"),
		"grows past the limit":    steps + "vars:\n  a0: x\n" + lines(60, "  a%[1]d: ${{ a%[2]d }}${{ a%[2]d }}\n"),
		"named values":            steps + "vars:\n" + lines(MaxNames+1, "  a%d: %d\n"),
		"more than 100 mistakes":  "steps:\n" + lines(1000, "  - step%d: %d\n"),
		"deep here, which is the": "steps: [include: 0.yaml]\n" + lines(MaxIncludeDepth+1, "-- %[2]d.yaml --\n- include: %[1]d.yaml\n"),
		"steps from other files":  "steps:\n" + strings.Repeat("- include: b.yaml\n", 101) + "-- b.yaml --\n" + strings.Repeat("- report\n", 100),
	} {
		t.Run(want, func(t *testing.T) {
			_, err := loadText(t, file, Inputs{})
			wantError(t, err, want)
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	file := "project: {files: {a.ts: x}}\ntools: [shell]\nsteps:\n" + strings.Repeat("  - queue: [{toolCall: {name: a, input: {b: c}}}]\n  - submit: Hello\n  - waitFor: {text: Hi, nth: 1}\n", 4)
	mustLoad(b, file)
	for b.Loop() {
		if _, err := testLoader.Load("a.yaml", Inputs{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkCompileHeaderSchema(b *testing.B) {
	for b.Loop() {
		documentShape().compile()
	}
}

func TestAliasesOfALongTextAreRefused(t *testing.T) {
	_, err := loadText(t, "vars:\n  a: &a "+strings.Repeat("x", 1<<20)+"\n  b: ["+strings.Repeat("*a, ", 90_000)+"]\nsteps: [report]", Inputs{})
	if err == nil || !strings.Contains(err.Error(), "past the limit of 64 MB") {
		t.Errorf("got %v", err)
	}
}
