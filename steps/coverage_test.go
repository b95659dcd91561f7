package steps

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"gopkg.in/yaml.v3"

	"drive/scenario"
)

// optionUse tells, for each step and option, whether a file uses it. An option that
// several steps share is one entry, known by its name and its explanation.
type optionUse map[[2]string]bool

// TestEverythingIsPlayed fails for a step or option that no example or end-to-end test uses.
func TestEverythingIsPlayed(t *testing.T) {
	used := optionUse{}
	for _, folder := range []string{"../scenarios", "../cmd/drive/testdata"} {
		if err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			files, err := scenarioFiles(path)
			for _, text := range files {
				var file map[string]any
				if yaml.Unmarshal(text, &file) == nil {
					used.steps(file["steps"])
				}
			}
			return err
		}); err != nil {
			t.Fatal(err)
		}
	}
	missing := map[[2]string]string{}
	var seek func(path string, options []scenario.OptionDoc)
	seek = func(path string, options []scenario.OptionDoc) {
		for _, o := range options {
			if key := [2]string{o.Name, o.Doc}; !used[key] && missing[key] == "" {
				missing[key] = path + "." + o.Name
			}
			seek(path+"."+o.Name, o.Options)
		}
	}
	for _, step := range All() {
		if key := [2]string{step.Name}; !used[key] {
			missing[key] = step.Name
		}
		seek(step.Name, step.Verb().Reference())
	}
	if len(missing) > 0 {
		t.Errorf("no file in scenarios/ or cmd/drive/testdata/ uses:\n%s", strings.Join(slices.Sorted(maps.Values(missing)), "\n"))
	}
}

// scenarioFiles is a YAML file's text, or that of those in a script.
func scenarioFiles(path string) ([][]byte, error) {
	extension := filepath.Ext(path)
	if extension != ".yaml" && extension != ".txtar" {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if extension == ".yaml" {
		return [][]byte{data}, err
	}
	var files [][]byte
	for _, file := range txtar.Parse(data).Files {
		files = append(files, file.Data)
	}
	return files, err
}

func (u optionUse) steps(list any) {
	items, _ := list.([]any)
	for _, item := range items {
		for _, step := range All() {
			keys, _ := item.(map[string]any)
			if value, given := keys[step.Name]; given || item == step.Name {
				u[[2]string{step.Name}] = true
				u.options(step.Verb().Reference(), value)
			}
		}
	}
}

func (u optionUse) options(options []scenario.OptionDoc, value any) {
	keys, isMap := value.(map[string]any)
	for _, o := range options {
		inner, given := keys[o.Name]
		if !isMap {
			inner, given = value, o.Short && value != nil
		}
		if !given {
			continue
		}
		u[[2]string{o.Name, o.Doc}] = true
		if o.Kind == "a list of steps" {
			u.steps(inner)
		}
		items, isList := inner.([]any)
		if !isList {
			items = []any{inner}
		}
		for _, item := range items {
			u.options(o.Options, item)
		}
	}
}
