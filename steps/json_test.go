package steps

import (
	"encoding/json"
	"strings"
	"testing"
)

func parseJSON(t *testing.T, text string) (value any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestContains(t *testing.T) {
	for _, c := range []struct {
		value, want string
		contained   bool
	}{
		{`{"a":1,"b":2}`, `{"a":1.0}`, true},
		{`{"a":1}`, `{"a":"1"}`, false},
		{`{"a":"1"}`, `{"a":1}`, false},
		{`{"a":"make all"}`, `{"a":"make"}`, false},
		{`{}`, `{"a":null}`, false},
		{`{"a":null}`, `{"a":null}`, true},
		{`9007199254740993`, `9007199254740992`, false},
		{`[1,2,3]`, `[1,3]`, true},
		{`[1,2,3]`, `[3,1]`, false},
		{`[1]`, `[1,1]`, false},
		{`[{"a":1},{"a":2}]`, `{"a":2}`, true},
		{`{"a":[1]}`, `{"a":[]}`, false},
		{`{"a":[]}`, `{"a":[]}`, true},
		{`{"a":{"b":1}}`, `{"a":{}}`, false},
		{`{"a":{}}`, `{"a":{}}`, true},
	} {
		if got := contains(parseJSON(t, c.value), parseJSON(t, c.want)); got != c.contained {
			t.Errorf("%s contains %s: got %t", c.value, c.want, got)
		}
	}
}

func TestSelectPath(t *testing.T) {
	value := parseJSON(t, `{"data":[{"id":"a"}]}`)
	if got, err := selectPath(value, "data.0.id"); got != "a" || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	for _, path := range []string{"date", "data.1", "data.-1", "data.id", "data.0.id.x"} {
		if got, err := selectPath(value, path); err == nil {
			t.Errorf("%s selects %v", path, got)
		}
	}
}
