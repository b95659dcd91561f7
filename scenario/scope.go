package scenario

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Scope holds the values of ${{ names }}. It never changes, so branches can
// share it. The zero Scope is empty.
type Scope struct{ top *binding }

type binding struct {
	name  string
	value any
	below *binding
	count int // of this one and all below
}

// With returns a scope in which name has the value: anything that encodes as
// JSON, or a func() (any, error) that is called at each use.
func (s Scope) With(name string, value any) Scope {
	top := &binding{name, value, s.top, 1}
	if s.top != nil {
		top.count += s.top.count
	}
	return Scope{top}
}

// Lookup returns what With was given for name, or a file's value as a JSON value.
func (s Scope) Lookup(name string) (any, bool) {
	value, found := s.find(name)
	switch value := value.(type) {
	case *node:
		return value.json(), true
	case *lateVar:
		b := newBinder(s)
		n := b.lateVar(value)
		return n.json(), b.failures == 0
	case environment:
		return nil, false
	}
	return value, found
}

func (s Scope) find(name string) (any, bool) {
	for b := s.top; b != nil; b = b.below {
		if b.name == name {
			return b.value, true
		}
	}
	return nil, false
}

func (s Scope) names() []string {
	names := map[string]bool{}
	for b := s.top; b != nil; b = b.below {
		names[b.name] = true
	}
	delete(names, "env")
	return slices.Sorted(maps.Keys(names))
}

// late stands for a value that exists only at run time.
var late = &node{kind: lateNode, expanded: true}

// environment is the value of the name env.
type environment func(name string) (string, bool)

// lateVar is one of the header's vars that uses a run-time name, such as project.
type lateVar struct {
	written *node
	checked *node    // as far as it is known at load time
	scope   Scope    // what it sees at load time
	needs   []string // the run-time names
}

// local is a name that an include gives to the steps of its file.
type local struct {
	name    string
	written *node
	sees    []*local
}

// nodeOf converts a run-time value.
func nodeOf(value any) (*node, error) {
	switch value := value.(type) {
	case *node:
		return value, nil
	case string:
		return &node{text: value}, nil
	case func() (any, error):
		result, err := value()
		if err != nil {
			return nil, err
		}
		return nodeOf(result)
	}
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var decoded any
	if err := decoder.Decode(&decoded); err != nil {
		return nil, err
	}
	return nodeOfJSON(decoded), nil
}

func nodeOfJSON(value any) *node {
	switch value := value.(type) {
	case nil:
		return &node{kind: plainNode, text: "null"}
	case string:
		return &node{text: value}
	case []any:
		n := &node{kind: listNode}
		for _, item := range value {
			n.items = append(n.items, nodeOfJSON(item))
		}
		return n
	case map[string]any:
		n := &node{kind: mapNode}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			n.keys, n.items = append(n.keys, &node{text: key}), append(n.items, nodeOfJSON(value[key]))
		}
		return n
	}
	return &node{kind: plainNode, text: fmt.Sprint(value)}
}
