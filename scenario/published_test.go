package scenario

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/santhosh-tekuri/jsonschema/v5"
)

func publishedSchema() *jsonschema.Schema {
	return jsonschema.MustCompileString("drive:///scenario.json", string(testLoader.JSONSchema()))
}

func asJSON(text []byte) any { return (&report{}).parse("a.yaml", text, nil).json() }

func TestPublishedSchema(t *testing.T) {
	schema := publishedSchema()
	for _, good := range []string{everything, expansions, includes, "viewport: ${{ a }}\nsteps: [resize: 80x24, submit: null]"} {
		if err := schema.Validate(asJSON(txtar.Parse([]byte(good)).Comment)); err != nil {
			t.Errorf("%#v", err)
		}
	}
	for _, bad := range []string{
		"name: a", "steps: []", "steps: [waitfor: a]", "steps: [submit]", "steps: [submit: {txet: a}]", "steps: [{submit: a, report: {}}]",
		"steps: [waitFor: {nth: 0}]", "steps: [timeout: 1s]", "timeout: 5\nsteps: [report]", "steps: [repeat: {times: 1, steps: [nope]}]",
	} {
		if schema.Validate(asJSON([]byte(bad))) == nil {
			t.Errorf("accepted %s", bad)
		}
	}
}

func TestReference(t *testing.T) {
	equal(t, testLoader.verbs["submit"].Reference(), []OptionDoc{{Name: "text", Kind: "text", Doc: "What to type.", Required: true, Short: true}})
	var documented func(docs []OptionDoc)
	documented = func(docs []OptionDoc) {
		for _, doc := range docs {
			if doc.Doc == "" || doc.Kind == "" {
				t.Errorf("%s is not documented", doc.Name)
			}
			documented(doc.Options)
		}
	}
	documented(HeaderReference())
}

// FuzzLoad checks that a file is either refused with a position, or resolves
// and fits the published schema.
func FuzzLoad(f *testing.F) {
	for _, path := range archives(f) {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if strings.HasSuffix(file.Name, ".yaml") {
				f.Add(file.Data)
			}
		}
	}
	f.Add([]byte(expansions))
	f.Add([]byte(strings.ReplaceAll(strings.ReplaceAll(string(txtar.Parse([]byte(everything)).Comment), "fixture/a", "values.go"), "fixture", "testdata")))
	schema := publishedSchema()
	f.Fuzz(func(t *testing.T, data []byte) {
		scenarios, err := testLoader.LoadText("a.yaml", data, testInputs)
		if err != nil {
			if text := err.Error(); !strings.Contains(text, ":") || strings.HasPrefix(text, ":") || strings.ContainsAny(text, "\x1b\r\x00") {
				t.Fatalf("bad message: %q", text)
			}
			return
		}
		if len(scenarios) == 0 || len(scenarios[0].Steps) != len(scenarios[0].root.child("steps").items) {
			t.Fatal("steps were dropped without a message")
		}
		if err := schema.Validate(asJSON(data)); err != nil {
			t.Fatalf("the published schema refuses what Load accepts: %#v", err)
		}
		for _, step := range scenarios[0].Steps {
			if _, static := step.Static(); static && !step.Has("timeout") && !step.Has("vars") {
				resolve[any](t, step, scenarios[0].Values)
			}
		}
	})
}
