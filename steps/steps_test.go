package steps

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"drive/scenario"
	"drive/schemas"
)

// load reads a file of these steps, beside the file that include's example names.
func load(t *testing.T, steps string) error {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"a.yaml": "steps:\n" + steps + "\n", "_ask.yaml": "steps:\n  - submit: ${{ question }}\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	_, err := Language().Load(filepath.Join(dir, "a.yaml"), scenario.Inputs{})
	return err
}

func TestExamplesLoad(t *testing.T) {
	for _, step := range All() {
		if verb, _, _ := strings.Cut(step.Example, ":"); verb != step.Name {
			t.Errorf("the example of %s shows %s", step.Name, verb)
		}
		if err := load(t, listItem(step.Example, "  ")); err != nil {
			t.Errorf("the example of %s: %v", step.Name, err)
		}
	}
}

func TestRefusedOptions(t *testing.T) {
	for step, want := range map[string]string{
		`queue: # Title`:                                    `- queue: "# Title"`,
		`expectRequest: # Title`:                            `- expectRequest: "# Title"`,
		`succeed: # Title`:                                  `- succeed: "# Title"`,
		`queue: [done]`:                                     `- queue: "[done]"`,
		`serve: {reply: [all done]}`:                        `- serve: {reply: "[all done]"}`,
		`queue`:                                             "needs what the model should say",
		`queue: {reply: a, text: b}`:                        "given twice",
		`queue: {text: a, reasoning: b}`:                    "separate parts",
		`queue: {chunkSize: 2}`:                             "is empty",
		`queue: {pause: 1s, delay: 1s}`:                     "chunkSize and delay go beside",
		`queue: {text: a, cutAfter: 1}`:                     "need a toolCall",
		`queue: {toolCall: a, holdAfter: 1}`:                "holdAfter and hold go together",
		`queue: {toolCall: shell, holdJob: a}`:              "go inside the toolCall",
		`queue: {toolCall: {name: subagent, holdJob: a}}`:   "only a call of shell",
		`queue: {error: {headers: {a: b}}}`:                 "headers need a status",
		`queue: [disconnect, a]`:                            `nothing can follow "disconnect"`,
		`queue: [{toolCall: a, cutAfter: 1}, a]`:            `nothing can follow "cutAfter"`,
		`queue: [a, {error: 500}]`:                          "an HTTP status cannot come after",
		`expectRequest: {noTools: false}`:                   "checks nothing",
		`expectRequest: {notContains: []}`:                  "cannot be empty",
		`expectRequests: {count: {}}`:                       "give a number",
		`expectRequests: {count: {min: 2, max: 1}}`:         "min is more than max",
		`waitFor: {bold: true}`:                             "needs something to look for",
		`waitFor: {text: a, regex: b}`:                      "not both",
		`waitFor: " "`:                                      "only spaces",
		`waitFor: {text: a, count: 1, nth: 2}`:              "nth is more than count",
		`waitFor: {text: a, color: "#1 2 3 "}`:              "is not a colour",
		`expectAbsent: {text: a, count: 1}`:                 "any other number of them would pass",
		`waitForGone: {text: a, count: 2}`:                  "any other number of them would pass",
		`expectAbsent: {for: 1s}`:                           "needs something to look for",
		`click: {x: 1}`:                                     "needs both x and y",
		`mouse: scroll`:                                     "go together",
		`screenshot: ../a`:                                  "cannot be a name",
		`waitForCancel: {call: a, hold: b}`:                 "not both",
		`expectFile: {path: a, exists: false, contains: b}`: "has no text to check",
		`network: {}`:                                       "needs a fault",
		`api: api/session`:                                  "starts with a slash",
		`api: {path: /a, contains: ""}`:                     "checks nothing",
		`api: {path: /a, contains: {}}`:                     "checks nothing",
		`api: {path: /a, contains: []}`:                     "checks nothing",
		`if: {appears: a}`:                                  "does nothing",
	} {
		if err := load(t, "  - "+step); err == nil || !strings.Contains(err.Error(), want) || strings.Count(err.Error(), "a.yaml:") != 1 {
			t.Errorf("%s: want one mistake with %q, got:\n%v", step, want, err)
		}
	}
}

func TestCommentsAndListsThatLoseNothing(t *testing.T) {
	for _, step := range []string{"report # so far", "waitForIdle: # the turn", "queue: # two parts\n    - a\n    - b", `queue: ["done"]`, "queue: [a, b]", "queue: [hold: a]", "press: [enter]"} {
		if err := load(t, "  - "+step); err != nil {
			t.Errorf("%s: %v", step, err)
		}
	}
}

func TestGeneratedFilesAreCurrent(t *testing.T) {
	page, err := os.ReadFile("../docs/reference.md")
	if err != nil {
		t.Fatal(err)
	}
	diff := udiff.Unified("docs/reference.md", "the step table", string(page), Reference()) +
		udiff.Unified("schemas/scenario.schema.json", "the step table", string(schemas.Scenario), string(Language().JSONSchema()))
	if diff != "" {
		t.Errorf("run \"make generate\":\n%s", diff)
	}
}

func TestReferenceLinksLeadToOneHeading(t *testing.T) {
	page := Reference()
	for _, link := range regexp.MustCompile(`\]\(#(.*?)\)`).FindAllStringSubmatch(page, -1) {
		if n := strings.Count(strings.ToLower(page), "# "+strings.ReplaceAll(link[1], "-", " ")+"\n"); n != 1 {
			t.Errorf("#%s leads to %d headings", link[1], n)
		}
	}
}

func TestEveryOptionIsExplained(t *testing.T) {
	page := Reference()
	for _, step := range All() {
		help, err := Help(step.Name)
		if err != nil {
			t.Fatal(err)
		}
		var check func([]scenario.OptionDoc)
		check = func(options []scenario.OptionDoc) {
			for _, o := range options {
				if !o.ShortOnly && (o.Doc == "" || !strings.Contains(help, o.Doc) || !strings.Contains(page, cellEscaper.Replace(o.Doc))) {
					t.Errorf("the help or the reference does not explain %s of %s", o.Name, step.Name)
				}
				check(o.Options)
			}
		}
		check(step.Verb().Reference())
	}
}
