package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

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
	value, err := decodeJSON([]byte(text))
	if err != nil {
		return nil, errors.New("is not JSON.")
	}
	if err := scenario.FitSchema(schema, value); err != nil {
		return nil, fmt.Errorf("does not fit the schema: %w.", err)
	}
	return value, nil
}

// decodeJSON reads one value, and keeps its numbers as they are written.
func decodeJSON(data []byte) (value any, err error) {
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// AsText is a text itself, or any other JSON value on one line.
func AsText(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	return string(AsJSON(value))
}

// AsJSON is a JSON value on one line, with < and & as they are.
func AsJSON(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Only JSON values get here.
	return bytes.TrimSuffix(text.Bytes(), []byte("\n"))
}
