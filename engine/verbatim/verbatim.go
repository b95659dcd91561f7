// Package verbatim is JSON as people write it: < and & are not escaped, and numbers keep their digits.
package verbatim

import (
	"bytes"
	"encoding/json"
	"errors"
)

// Line is a JSON value on one line.
func Line(value any) []byte {
	text, _ := encode(value, "") // Only JSON values get here.
	return bytes.TrimSuffix(text, []byte("\n"))
}

// File is a value indented, with a line break at its end.
func File(value any) ([]byte, error) { return encode(value, "  ") }

func encode(value any, indent string) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return text.Bytes(), err
}

// Decode is json.Unmarshal, but gives a json.Number for a number of no stated type.
func Decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return errors.New("there is more after the JSON value")
	}
	return nil
}
