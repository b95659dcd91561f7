package scenario

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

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
