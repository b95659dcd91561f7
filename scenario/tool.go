package scenario

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// Tool is a tool that the scenario controls.
type Tool struct {
	Name         string         `opt:"name,short,required,nonempty" doc:"A built-in tool's name, or a new one."`
	Description  string         `opt:"description" doc:"What the model is told about the tool."`
	InputSchema  map[string]any `opt:"inputSchema" doc:"The JSON Schema of its input."`
	OutputSchema map[string]any `opt:"outputSchema" doc:"The JSON Schema of its structured result."`
	Result       *ToolResult    `opt:"result" doc:"Its answer to every call, so that no step has to give one."`
	Run          string         `opt:"run,nonempty,literal" doc:"A shell command that answers each call, in the project. It gets the input as JSON on standard input. What it prints is the result; any exit code but 0 fails the call."`
	Pos          Pos
}

// Validate checks the tool's schemas.
func (t Tool) Validate() error {
	if t.Run != "" && t.Result != nil {
		return At("run", errors.New(`a tool answers with either "run" or "result". Remove one of the two`))
	}
	return errors.Join(At("inputSchema", CheckSchema(t.InputSchema)), At("outputSchema", CheckSchema(t.OutputSchema)))
}

// CheckSchema says in plain words why a user's JSON Schema cannot be used. It
// accepts nil, and never follows a $ref to a file or a host.
func CheckSchema(schema map[string]any) error {
	if schema == nil {
		return nil
	}
	_, err := compileSchema(schema)
	return err
}

// FitSchema says where a JSON value does not fit a user's schema.
func FitSchema(schema map[string]any, value any) error {
	compiled, err := compileSchema(schema)
	if err == nil {
		err = compiled.Validate(value)
	}
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	const mostListed = 10
	var misfits []string
	for _, leaf := range leaves(invalid) {
		misfits = append(misfits, strings.TrimPrefix(dotted(leaf.InstanceLocation)+": "+leaf.Message, ": "))
	}
	slices.Sort(misfits)
	return errors.New(strings.Join(misfits[:min(len(misfits), mostListed)], "; "))
}

// dotted is a JSON pointer as ${{ }} spells a path.
func dotted(pointer string) string {
	return strings.ReplaceAll(strings.TrimPrefix(pointer, "/"), "/", ".")
}

func compileSchema(schema map[string]any) (compiled *jsonschema.Schema, err error) {
	text, err := json.Marshal(schema)
	if err != nil {
		return nil, err
	}
	const url = "drive:///schema.json"
	var outside error
	compiler := jsonschema.NewCompiler()
	compiler.LoadURL = func(target string) (io.ReadCloser, error) {
		outside = fmt.Errorf("this schema refers to %q, and nothing outside it is read. Write that part into the schema itself", strings.TrimPrefix(target, "drive:///"))
		return nil, outside
	}
	if err = compiler.AddResource(url, bytes.NewReader(text)); err == nil {
		compiled, err = compiler.Compile(url)
	}
	var invalid *jsonschema.ValidationError
	switch {
	case err == nil:
		return compiled, nil
	case outside != nil:
		return nil, outside
	case errors.As(err, &invalid):
		places := map[string]bool{}
		for _, leaf := range leaves(invalid) {
			places[dotted(leaf.InstanceLocation)] = true
		}
		return nil, fmt.Errorf("this is not a valid JSON Schema: the value of %q is wrong. A valid one looks like {type: object, properties: {query: {type: string}}, required: [query]}", slices.Sorted(maps.Keys(places))[0])
	}
	return nil, errors.New(`this is not a valid JSON Schema. Check that each "$ref" leads to a part of it, and not in a circle`)
}

// ToolResult is what a tool answers.
type ToolResult struct {
	Output     string    `opt:"output,short" doc:"The text that the model gets."`
	Exit       *int      `opt:"exit" min:"0" max:"255" doc:"A command's exit code."`
	Structured any       `opt:"structured" doc:"A result in the form of the tool's outputSchema."`
	Content    []Content `opt:"content" doc:"Texts and files to return."`
}

// Content is one text or one file in a tool's result.
type Content struct {
	Text string   `opt:"text,short" doc:"A text."`
	File DiskPath `opt:"file" doc:"A file, such as an image."`
	Mime string   `opt:"mime" doc:"The file's media type, such as image/png."`
}

// Validate checks that the content is one or the other.
func (c Content) Validate() error {
	if count(c.Text != "", c.File != "") != 1 {
		return errors.New(`each item of "content" needs either "text" or "file". For both, write two items`)
	}
	if c.Mime != "" && c.File == "" {
		return At("mime", errors.New(`"mime" describes a file. Add "file", or remove "mime"`))
	}
	if info, err := os.Stat(string(c.File)); err == nil && info.IsDir() {
		return At("file", errors.New(`"file" needs a file, and this is a folder. Name a file inside it`))
	}
	return nil
}
