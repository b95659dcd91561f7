package scenario

import (
	"encoding/json"
	"slices"
	"strconv"
)

// binder fits nodes to shapes within one scope.
type binder struct {
	*report
	scope          Scope
	loading        bool // run-time names stand for late values
	anyNameMayCome bool // an unknown name is late too
	inHeader       bool
	nested         map[*node]Included // the steps of each list or file of steps
}

func newBinder(scope Scope) *binder { return &binder{report: &report{}, scope: scope} }

// value is an expanded node fitted to a shape, with its short forms written out.
type value struct {
	node    *node
	written *node // before expansion
	shape   *shape
	rules   *option
	name    string // its own key, or its list's
	key     Pos
	items   []*value // of a list, map or struct
	strays  []*node  // keys that the struct does not have
	short   bool     // a struct written without keys
	shortOf *shape   // the struct whose short form it is
	isStep  bool
	failed  bool // its mistake is already reported
}

func (v *value) field(name string) *value {
	for _, item := range v.items {
		if item.name == name {
			return item
		}
	}
	return nil
}

// each calls visit for v and all inside it.
func (v *value) each(visit func(*value)) {
	visit(v)
	for _, item := range v.items {
		item.each(visit)
	}
}

// fit expands n as far as the shape asks. What does not fit is kept as it is,
// for the schema to refuse.
func (b *binder) fit(written *node, s *shape, rules *option, name string, key Pos) *value {
	v := &value{node: written, written: written, shape: s, rules: rules, name: name, key: key}
	switch {
	case rules.apart || s.kind == stepsShape:
		return v
	case s.kind == jsonShape:
		v.node = b.expandAll(written)
		return v
	}
	n := b.expand(written)
	v.node = n
	switch {
	case rules.literal && n.expanded:
		b.addf(n.pos, `a command cannot come from ${{ }}, or hold it: the shell would run the value as code. Put the value under "env" at the top of the file, and write "$NAME" here.`)
		v.node = &node{kind: brokenNode, pos: n.pos}
	case n.unknown() || n.kind == emptyNode:
	case s.isText() && n.expanded && n.holds(lateNode):
		v.node = &node{kind: lateNode, pos: n.pos}
	case rules.prose && n.kind == listNode && n.flow && !n.expanded && len(n.items) == 1 && n.items[0].kind == plainNode:
		b.addf(n.pos, "YAML reads [ ] as a list, so the brackets would be lost. Remove them or, if they are part of the text, put it in quotes:%s", quotedLine(n.pos))
		v.node = &node{kind: brokenNode, pos: n.pos}
	case s.kind == listShape:
		items := n.items
		if n.kind != listNode {
			items = []*node{n}
		}
		for _, item := range items {
			v.items = append(v.items, b.fit(item, s.item, rules, name, item.pos))
		}
	case s.kind == mapShape && n.kind == mapNode:
		for i, key := range b.expandKeys(n) {
			item := b.fit(n.items[i], s.item, rules, key.text, key.pos)
			if key.unknown() {
				item.node = key
			}
			v.items = append(v.items, item)
		}
	case s.kind == structShape && n.kind == mapNode:
		for i, key := range n.keys {
			if o := s.option(key.text); o != nil && !o.shortOnly {
				v.items = append(v.items, b.fit(n.items[i], o.shape, o, o.name, key.pos))
			} else {
				v.strays = append(v.strays, key)
			}
		}
	case s.kind == structShape && s.short != nil:
		v.short = true
		v.items = []*value{b.fit(n, s.short.shape, s.short, s.short.name, n.pos)}
		v.items[0].shortOf = s
	}
	return v
}

// readsOwnText reports whether v is a struct that is written as its own text.
func (v *value) readsOwnText() bool {
	return v.shape.kind == structShape && v.shape.unmarshaler && !v.short && v.node.isScalar()
}

// instance returns the JSON that the shape's schema validates. A map's items go
// by their index, so that no user's text is part of an error's location.
func (v *value) instance() any {
	n, s := v.node, v.shape
	switch {
	case n.unknown() || n.kind == emptyNode || v.rules.apart || s.kind == jsonShape:
		return nil
	case s.kind == listShape:
		list := make([]any, len(v.items))
		for i, item := range v.items {
			list[i] = item.instance()
		}
		return list
	case s.kind == structShape && (v.short || n.kind == mapNode), s.kind == mapShape && n.kind == mapNode:
		object := make(map[string]any, len(v.items))
		for i, item := range v.items {
			name := item.name
			if s.kind == mapShape {
				name = strconv.Itoa(i)
			}
			object[name] = item.instance()
		}
		for _, key := range v.strays {
			object["?"+key.text] = nil
		}
		return object
	case s.isText() && (n.isScalar() || n.expanded && s.kind == textShape):
		return n.asText()
	case n.kind == listNode:
		return make([]any, len(n.items))
	case n.kind == mapNode:
		return map[string]any{}
	case n.expanded:
		return resolvePlain(n.text) // such as a number from the environment
	}
	return n.scalar()
}

// number returns the value of a number that the schema has accepted.
func (v *value) number() json.Number {
	number, _ := v.instance().(json.Number)
	return number
}

// isLate reports whether anything in v exists only at run time.
func (v *value) isLate() bool {
	if v.shape.kind == jsonShape {
		return v.node.holds(lateNode)
	}
	return v.node.kind == lateNode || slices.ContainsFunc(v.items, (*value).isLate)
}
