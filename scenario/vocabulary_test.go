package scenario

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

type textOptions struct {
	Text string `opt:"text,short,required,nonempty" doc:"What to type."`
}

type target struct {
	Text  string         `opt:"text,short"`
	Regex *regexp.Regexp `opt:"regex"`
	Color string         `opt:"color"`
	Nth   *int           `opt:"nth" min:"1" max:"99"`
	In    string         `opt:"in" enum:"prompt,screen" default:"screen"`
	Bold  bool           `opt:"bold"`
	Pos   Pos
}

func (t target) Validate() error {
	if t.Text != "" && t.Regex != nil {
		return At("regex", errors.New(`give "text" or "regex", not both`))
	}
	if t.Text == "" && t.Regex == nil {
		return errors.New("say what to look for")
	}
	return nil
}

type waitOptions struct {
	target
	For time.Duration `opt:"for"`
}

type part struct {
	Text     string `opt:"text,short"`
	ToolCall *struct {
		Name  string         `opt:"name,required"`
		Input map[string]any `opt:"input"`
	} `opt:"toolCall"`
}

type queueOptions struct {
	Reply []part `opt:"reply,short"`
	Times int    `opt:"times" min:"1" default:"1"`
	part
}

type key struct{ name string }

func (k *key) UnmarshalText(text []byte) error {
	if k.name = string(text); k.name != "esc" && k.name != "enter" {
		return fmt.Errorf("there is no key called %q.%s", text, Suggest(k.name, []string{"esc", "enter"}))
	}
	return nil
}

type pressOptions struct {
	Keys []key `opt:"keys,shortonly,required,nonempty"`
}

type apiOptions struct {
	Path  string  `opt:"path,short,required"`
	Body  any     `opt:"body"`
	Ratio float64 `opt:"ratio"`
	As    string  `opt:"as,defines"`
}

type pipelineOptions struct {
	Items []any  `opt:"items,required"`
	Steps []Step `opt:"steps,required,nonempty" binds:"item,index"`
}

type repeatOptions struct {
	Times int    `opt:"times,required"`
	Steps []Step `opt:"steps,required,nonempty"`
}

type includeOptions struct {
	File Included       `opt:"file,short,required"`
	Vars map[string]any `opt:"vars,locals"`
}

type writeOptions struct {
	Path    LocalPath `opt:"path,required"`
	Content string    `opt:"content"`
}

type resizeOptions struct {
	Viewport Viewport `opt:"viewport,short,required"`
}

func verb[Options any](name string) Verb {
	return Verb{Name: name, Summary: "Does " + name + ".", Options: reflect.TypeFor[Options]()}
}

var testLoader = NewLoader([]Verb{
	verb[textOptions]("submit"), verb[waitOptions]("waitFor"), verb[queueOptions]("queue"), verb[pressOptions]("press"),
	verb[apiOptions]("api"), verb[pipelineOptions]("pipeline"), verb[repeatOptions]("repeat"), verb[includeOptions]("include"),
	verb[writeOptions]("writeFile"), verb[resizeOptions]("resize"), verb[struct{}]("report"),
})

var testInputs = Inputs{LookupEnv: func(name string) (string, bool) {
	value, set := map[string]string{"TOKEN": "s3cret-token", "COUNT": "4"}[name]
	return value, set
}}

// enterFolder moves to a new folder that holds the files.
func enterFolder(t testing.TB, files ...txtar.File) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, file := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file.Name), 0o700), os.WriteFile(file.Name, file.Data, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

// loadText loads text as a.yaml; "-- name --" lines start further files.
func loadText(t testing.TB, text string, in Inputs) ([]*Scenario, error) {
	t.Helper()
	archive := txtar.Parse([]byte(text))
	enterFolder(t, append(archive.Files, txtar.File{Name: "a.yaml", Data: archive.Comment})...)
	return testLoader.Load("a.yaml", in)
}

func mustLoad(t testing.TB, text string) *Scenario {
	t.Helper()
	scenarios, err := loadText(t, text, testInputs)
	if err != nil {
		t.Fatal(err)
	}
	return scenarios[0]
}

func resolve[Options any](t testing.TB, step Step, scope Scope) Options {
	t.Helper()
	options, _, err := step.Resolve(scope)
	if err != nil {
		t.Fatal(err)
	}
	return options.(Options)
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}
