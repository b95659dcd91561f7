package steps

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// asText is a text itself, or any other JSON value as JSON.
func asText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Only JSON values get here.
	return strings.TrimSuffix(text.String(), "\n")
}

// contains reports whether a JSON value has all that want has: each key of a
// map, each item of a list, and everything else exactly. A list also contains
// what any one of its items does.
func contains(value, want any) bool {
	if list, isList := value.([]any); isList {
		wanted, wantsList := want.([]any)
		if !wantsList {
			wanted = []any{want}
		}
		// Each wanted item needs an item of its own, in the same order.
		for _, item := range wanted {
			i := slices.IndexFunc(list, func(have any) bool { return contains(have, item) })
			if i < 0 {
				return false
			}
			list = list[i+1:]
		}
		return true
	}
	switch want := want.(type) {
	case map[string]any:
		have, isMap := value.(map[string]any)
		for key, wanted := range want {
			if got, present := have[key]; !present || !contains(got, wanted) {
				return false
			}
		}
		return isMap
	case []any:
		return false
	case json.Number:
		number, isNumber := value.(json.Number)
		got, _ := number.Float64()
		wanted, _ := want.Float64()
		return isNumber && got == wanted
	}
	return value == want
}

// selectPath follows a path such as data.0.id into a JSON value.
func selectPath(value any, path string) (any, error) {
	for key := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		found := false
		switch inner := value.(type) {
		case map[string]any:
			value, found = inner[key]
		case []any:
			if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(inner) {
				value, found = inner[i], true
			}
		}
		if !found {
			return nil, fmt.Errorf("the answer has no %q on the way to %q", key, path)
		}
	}
	return value, nil
}
