package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"golang.org/x/text/encoding/unicode"

	"drive/engine/events"
	"drive/schemas"
)

func resultsSchema(t *testing.T) *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat = true
	must(t, compiler.AddResource("results.json", bytes.NewReader(schemas.Results)))
	return compiler.MustCompile("results.json")
}

func TestSchemaValidatesOutput(t *testing.T) {
	schema, shard := resultsSchema(t), aRun
	shard.Shard = "1/4"
	for _, path := range []string{storedFile, write(t, NewJSON, aRun), write(t, NewJSON, shard, append(stored(t), hostileResults(t)...)...)} {
		var file any
		must(t, json.Unmarshal([]byte(read(t, path)), &file))
		must(t, schema.Validate(file))
	}
}

func TestSchemaMatchesTheTypes(t *testing.T) {
	constants := map[string][]string{}
	source := read(t, "../events/events.go") + read(t, "../events/result.go")
	for _, found := range regexp.MustCompile(`(?m)^\t\w+ +(\w+) = "(.*)"`).FindAllStringSubmatch(source, -1) {
		constants[found[1]] = append(constants[found[1]], found[2])
	}
	if len(constants["Status"]) != len(urgency) {
		t.Errorf("urgency does not have each of %v", constants["Status"])
	}
	kinds := map[reflect.Kind]string{reflect.String: "string", reflect.Int: "integer", reflect.Int64: "integer", reflect.Bool: "boolean", reflect.Slice: "array", reflect.Struct: "object"}
	seen := map[*jsonschema.Schema]reflect.Type{}
	var check func(where string, typ reflect.Type, schema *jsonschema.Schema)
	check = func(where string, typ reflect.Type, schema *jsonschema.Schema) {
		if schema.Ref != nil {
			schema = schema.Ref
		}
		if typ.Kind() == reflect.Pointer {
			typ = typ.Elem()
		} else if typ == reflect.TypeFor[time.Time]() {
			typ = reflect.TypeFor[string]()
		}
		if seen[schema] == typ {
			return
		}
		seen[schema] = typ
		if got, want := fmt.Sprint(schema.Types, schema.Enum), fmt.Sprint([]string{kinds[typ.Kind()]}, constants[typ.Name()]); got != want {
			t.Fatalf("%s is %s in the schema and %s in Go", where, got, want)
		}
		switch typ.Kind() {
		case reflect.Slice:
			check(where+"[]", typ.Elem(), schema.Items2020)
		case reflect.Struct:
			left := maps.Clone(schema.Properties)
			for _, field := range reflect.VisibleFields(typ) {
				if field.Anonymous {
					continue
				}
				name, _, optional := strings.Cut(field.Tag.Get("json"), ",omit")
				if left[name] == nil || optional == slices.Contains(schema.Required, name) {
					t.Fatalf("the schema lacks %s.%s, or disagrees on whether it is required", where, name)
				}
				check(where+"."+name, field.Type, left[name])
				delete(left, name)
			}
			for name := range left {
				t.Errorf("%s.%s is only in the schema", where, name)
			}
		}
	}
	check("file", reflect.TypeFor[struct {
		header
		Results []events.Result `json:"results"`
	}](), resultsSchema(t))
}

func TestFormat1AlwaysOpens(t *testing.T) {
	joined, err := Join([]string{storedFile})
	must(t, err)
	if want := (Counts{Passed: 2, Failed: 2, Flaky: 1, KnownFailures: 1, Skipped: 1}); joined.Counts != want || !joined.Failed() {
		t.Errorf("the counts are %+v", joined.Counts)
	}
	var was, is any
	must(t, json.Unmarshal([]byte(read(t, storedFile)), &was))
	must(t, json.Unmarshal([]byte(read(t, write(t, NewJSON, joined.Summary, stored(t)...))), &is))
	if !reflect.DeepEqual(was, is) {
		t.Error("reading the file and writing it again changes it")
	}
}

// inFolder saves files in a new working folder.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		must(t, os.WriteFile(name, []byte(content), 0o666))
	}
}

func TestReadingFilesAsPeopleSaveThem(t *testing.T) {
	clean := read(t, storedFile)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	must(t, err)
	var fields map[string]any
	must(t, json.Unmarshal([]byte(clean), &fields))
	fields["added later"] = []int{1}
	sorted, err := json.MarshalIndent(fields, "", "  ")
	must(t, err)
	want := stored(t)
	variants := map[string]string{"bom": "\ufeff" + clean, "crlf": strings.ReplaceAll(clean, "\n", "\r\n"), "utf16": utf16, "sorted": string(sorted)}
	inFolder(t, variants)
	for name := range variants {
		joined, err := Join([]string{name})
		must(t, err)
		var got []events.Result
		must(t, joined.Each(func(r events.Result) error {
			got = append(got, r)
			return nil
		}))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s reads differently", name)
		}
	}
}

func TestJoin(t *testing.T) {
	file := func(shard string, status events.Status) string {
		summary := aRun
		summary.Shard = shard
		return read(t, write(t, NewJSON, summary, events.Result{Name: shard, Status: status}))
	}
	whole := file("", events.Passed)
	inFolder(t, map[string]string{
		"1": file("1/3", events.Passed), "2": file("2/3", events.Flaky), "3": file("3/3", events.KnownFailure),
		"3failed": file("3/3", events.Failed), "3stopped": file("3/3", events.Interrupted), "1and2": file("1/3,2/3", events.Passed),
		"many": file("2/999999999", events.Passed), "4": file("4/3", events.Passed), "whole": whole,
		"newer": `{"format": 2, "results": {}}`, "empty": "", "xml": "<testsuites/>", "other": `{"results": []}`, "headless": `{"format": 1}`,
		"cut": whole[:len(whole)-20], "unclosed": whole[:len(whole)-2], "twice": whole + whole,
		"miscounted": strings.Replace(whole, `"failed":0`, `"failed":1`, 1), "status": file("", "fine"),
	})
	const notResults = `: it is not a results file. Make one with "drive test -json FILE"`
	for paths, want := range map[string]string{
		"3 1 2":        "passes",
		"1and2 3":      "passes",
		"1 2 3failed":  "fails",
		"1 2 3stopped": "fails",
		"3 1":          "fails as 1/3,3/3: shard 2/3 is missing, so these results are incomplete. Give the results file of every shard",
		"2":            "fails as 2/3: shards 1/3, 3/3 are missing",
		"many":         "11/999999999 and 999999988 more are missing",
		"3 3failed":    "shard 3/3 is given twice, as 3 and as 3failed. Leave one out",
		"whole whole":  "the same run is given twice, as whole and as whole. Leave one out",
		"whole 1":      "whole holds a whole run and 1 holds a shard",
		"1 many":       "1 is from a run in 3 shards, but many is from a run in 999999999. Give the files of one run",
		"4":            `cannot read 4: it is damaged: "4/3" is not a shard`,
		"newer":        "cannot read newer: a newer drive wrote it, in format 2, and this one reads format 1. Use a newer drive",
		"empty":        notResults,
		"xml":          notResults,
		"other":        notResults,
		"headless":     notResults,
		"cut":          "it is cut short",
		"unclosed":     "it is cut short",
		"twice":        "more follows its end",
		"miscounted":   "its counts do not agree with its results",
		"status":       `"fine" is not a status`,
		"absent":       "cannot read absent: no such file or directory",
		".":            "it is a folder",
	} {
		joined, err := Join(strings.Fields(paths))
		got := fmt.Sprint(err)
		if err == nil {
			got = map[bool]string{true: "fails", false: "passes"}[joined.Failed()]
			if joined.Missing != nil {
				got += fmt.Sprintf(" as %s: %v", joined.Summary.Shard, joined.Missing)
			}
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: %s\nwant: %s", paths, got, want)
		}
	}
}
