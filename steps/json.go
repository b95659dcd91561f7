package steps

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"drive/engine"
)

var asText = engine.AsText

// isEmpty reports whether a JSON value is a text, list or map with nothing in it.
func isEmpty(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return value == ""
}

// contains reports whether a JSON value has all that want has: each key of a
// map, each item of a list, and everything else exactly. A list also contains
// what any one of its items does. An empty list or map is only in another.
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
		return len(wanted) > 0 || len(list) == 0
	}
	switch want := want.(type) {
	case map[string]any:
		have, isMap := value.(map[string]any)
		for key, wanted := range want {
			if got, present := have[key]; !present || !contains(got, wanted) {
				return false
			}
		}
		return isMap && (len(want) > 0 || len(have) == 0)
	case []any:
		return false
	case json.Number:
		number, _ := value.(json.Number)
		got, isNumber := new(big.Rat).SetString(string(number))
		wanted, _ := new(big.Rat).SetString(string(want))
		return isNumber && wanted != nil && got.Cmp(wanted) == 0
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
