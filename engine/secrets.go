package engine

import (
	"cmp"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"drive/engine/compare"
	"drive/engine/find"
	"drive/engine/terminal"
)

const (
	secretLabel = "<secret>"
	// A shorter value is hidden only where it is a whole word: "1" would ruin every text.
	shortSecret = 4
)

// secrets are the values that must not reach results or goldens.
type secrets struct {
	values []string
	// pattern is nil if there are none.
	pattern *regexp.Regexp
	// grown, if set, has these and those that were added since.
	grown atomic.Pointer[secrets]
}

func newSecrets(values []string) *secrets {
	s := &secrets{}
	var spellings []string
	for _, value := range values {
		// A screen or a diff shows the lines of a value apart.
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); line != "" {
				inJSON, _ := json.Marshal(line)
				inQuotes := strconv.Quote(line)
				s.values = append(s.values, line)
				spellings = append(spellings, line, string(inJSON[1:len(inJSON)-1]), inQuotes[1:len(inQuotes)-1])
			}
		}
	}
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	spellings = slices.Compact(spellings)
	for i, spelling := range spellings {
		if spellings[i] = regexp.QuoteMeta(strings.ToValidUTF8(spelling, "\uFFFD")); len(spelling) < shortSecret {
			spellings[i] = `\b` + spellings[i] + `\b`
		}
	}
	if len(spellings) > 0 {
		s.pattern = regexp.MustCompile(strings.Join(spellings, "|"))
	}
	return s
}

func (s *secrets) now() *secrets { return cmp.Or(s.grown.Load(), s) }

// add is for one goroutine at a time, but others may hide meanwhile.
func (s *secrets) add(value string) {
	s.grown.Store(newSecrets(append([]string{value}, s.now().values...)))
}

func (s *secrets) hide(text string) string {
	if s = s.now(); s.pattern == nil {
		return text
	}
	return s.pattern.ReplaceAllLiteralString(text, secretLabel)
}

// hideOnScreen also finds a value that was wrapped over rows.
func (s *secrets) hideOnScreen(screen *terminal.Screen) *terminal.Screen {
	if s = s.now(); s.pattern == nil {
		return screen
	}
	screen = compare.Masked(screen, []compare.Mask{{Pattern: s.pattern, Label: secretLabel}})
	for _, value := range s.values {
		if len(value) >= shortSecret {
			screen = find.Overwrite(screen, value, "*")
		}
	}
	return screen
}

// rewriteStrings applies rewrite to every plain string that can be reached from a pointer.
// Named string types, such as a status or an encoded screen, are left alone.
func rewriteStrings(pointer any, rewrite func(string) string) {
	var visit func(reflect.Value)
	visit = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.String:
			if v.Type() == reflect.TypeFor[string]() && v.CanSet() {
				v.SetString(rewrite(v.String()))
			}
		case reflect.Pointer:
			visit(v.Elem())
		case reflect.Struct:
			for _, field := range v.Fields() {
				visit(field)
			}
		case reflect.Slice:
			for i := range v.Len() {
				visit(v.Index(i))
			}
		case reflect.Map:
			for _, key := range v.MapKeys() {
				value := reflect.New(v.Type().Elem()).Elem()
				value.Set(v.MapIndex(key))
				visit(value)
				v.SetMapIndex(key, value)
			}
		case reflect.Interface:
			if !v.IsNil() {
				value := reflect.New(v.Elem().Type()).Elem()
				value.Set(v.Elem())
				visit(value)
				v.Set(value)
			}
		}
	}
	visit(reflect.ValueOf(pointer))
}
