package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"drive/engine/verbatim"
	"drive/scenario"
)

// fenced is a block of code in Markdown, in which models like to put their JSON.
var fenced = regexp.MustCompile("(?sm)^```\\w*[ \t\r]*\n(.*?)\n?```[ \t\r]*$")

func askForJSON(schema map[string]any) string {
	return "Give your final answer as JSON and nothing else. It must fit this JSON Schema:\n" + AsText(schema)
}

// readAnswer gives the text itself or, with a schema, the JSON in it. Its error follows "the answer".
func readAnswer(text string, schema map[string]any) (any, error) {
	if schema == nil {
		return text, nil
	}
	if blocks := fenced.FindAllStringSubmatch(text, 2); len(blocks) == 1 && !json.Valid([]byte(text)) {
		text = blocks[0][1]
	}
	var value any
	if verbatim.Decode([]byte(text), &value) != nil {
		return nil, errors.New("is not JSON.")
	}
	if err := scenario.FitSchema(schema, value); err != nil {
		return nil, fmt.Errorf("does not fit the schema: %w.", err)
	}
	return value, nil
}
