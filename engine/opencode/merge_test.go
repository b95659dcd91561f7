package opencode

import (
	"encoding/json"
	"testing"
)

func TestSettingsAreLayered(t *testing.T) {
	for _, c := range []struct {
		name             string
		apply            func(a, b object)
		base, over, want string
	}{
		{"maps merge and lists replace", merge, `{"a":{"b":1,"c":[1,2]},"d":1}`, `{"a":{"c":[3]},"d":{"e":2}}`, `{"a":{"b":1,"c":[3]},"d":{"e":2}}`},
		{"a project's file loses only what the scenario sets", yield, `{"a":{"b":1,"c":2},"d":1,"e":1}`, `{"a":{"c":3},"d":2}`, `{"a":{"b":1,"c":3},"e":1}`},
	} {
		var base, over object
		if json.Unmarshal([]byte(c.base), &base) != nil || json.Unmarshal([]byte(c.over), &over) != nil {
			t.Fatalf("%s: bad JSON", c.name)
		}
		c.apply(base, over)
		if got, _ := json.Marshal(base); string(got) != c.want {
			t.Errorf("%s: got %s", c.name, got)
		}
	}
}
