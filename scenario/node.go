package scenario

import (
	"encoding/json"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

type nodeKind uint8

const (
	textNode  nodeKind = iota // a scalar that can only be text
	plainNode                 // a scalar without quotes: text, or a number, boolean or null
	emptyNode                 // nothing was written
	listNode
	mapNode
	lateNode   // its value exists only at run time
	brokenNode // its mistake is already reported
)

// node is a YAML value with its aliases and merge keys written out. It is not
// changed once built.
type node struct {
	kind     nodeKind
	flow     bool // written in brackets or braces
	expanded bool // made by ${{ }}, and so never expanded again
	text     string
	keys     []*node // of a map, one for each of its items
	items    []*node
	pos      Pos
}

func (n *node) isScalar() bool { return n.kind == textNode || n.kind == plainNode }

// unknown reports whether there is no value to look at.
func (n *node) unknown() bool { return n.kind == lateNode || n.kind == brokenNode }

// holds reports whether n, or anything inside it, is of the kind.
func (n *node) holds(kind nodeKind) bool {
	for _, item := range n.items {
		if item.holds(kind) {
			return true
		}
	}
	return n.kind == kind
}

// child returns a map's value by key or a list's by index, or nil.
func (n *node) child(name string) *node {
	if i, err := strconv.Atoi(name); err == nil && n.kind == listNode && i >= 0 && i < len(n.items) {
		return n.items[i]
	}
	for i, key := range n.keys {
		if key.text == name {
			return n.items[i]
		}
	}
	return nil
}

func (n *node) keyTexts() []string {
	texts := make([]string, len(n.keys))
	for i, key := range n.keys {
		texts[i] = key.text
	}
	return texts
}

// without returns the map less one key, and that key's value or nil.
func (n *node) without(name string) (rest, removed *node) {
	if n.kind != mapNode || n.child(name) == nil {
		return n, nil
	}
	rest = &node{kind: mapNode, flow: n.flow, expanded: n.expanded, pos: n.pos}
	for i, key := range n.keys {
		if key.text != name {
			rest.keys, rest.items = append(rest.keys, key), append(rest.items, n.items[i])
		}
	}
	return rest, n.child(name)
}

var (
	decimalNumber = regexp.MustCompile(`^([-+]?)(?:0*(\d+)(?:\.(\d*))?|\.(\d+))([eE][-+]?\d{1,3})?$`)
	radixNumber   = regexp.MustCompile(`^0(x[0-9a-fA-F]{1,64}|o[0-7]{1,64})$`)
)

// scalar returns what YAML 1.2 makes of a scalar, as a JSON value.
func (n *node) scalar() any {
	if n.kind == textNode {
		return n.text
	}
	return resolvePlain(n.text)
}

func resolvePlain(text string) any {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE":
		return true
	case "false", "False", "FALSE":
		return false
	}
	if m := decimalNumber.FindStringSubmatch(text); m != nil {
		sign, whole, fraction, exponent := strings.TrimPrefix(m[1], "+"), m[2], m[3]+m[4], m[5]
		if whole == "" {
			whole = "0"
		}
		if fraction != "" {
			fraction = "." + fraction
		}
		return json.Number(sign + whole + fraction + exponent)
	}
	if radixNumber.MatchString(text) {
		number, _ := new(big.Int).SetString(text, 0)
		return json.Number(number.String())
	}
	return text
}

// json returns the node as a JSON value, with null for what is unknown.
func (n *node) json() any {
	switch n.kind {
	case listNode:
		list := make([]any, len(n.items))
		for i, item := range n.items {
			list[i] = item.json()
		}
		return list
	case mapNode:
		object := make(map[string]any, len(n.items))
		for i, item := range n.items {
			object[n.keys[i].text] = item.json()
		}
		return object
	case lateNode, brokenNode:
		return nil
	}
	return n.scalar()
}

// asText returns a scalar as typed, and a list or map as JSON.
func (n *node) asText() string {
	if n.kind != listNode && n.kind != mapNode {
		return n.text
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(n.json()) // a JSON value always encodes
	return strings.TrimSuffix(text.String(), "\n")
}

// summarize writes the node on one line, and stops soon after limit bytes.
func (n *node) summarize(out *strings.Builder, limit int) {
	if n.kind != listNode && n.kind != mapNode {
		out.WriteString(strings.Join(strings.Fields(shorten(n.text, limit)), " "))
		return
	}
	brackets := "[]"
	if n.kind == mapNode {
		brackets = "{}"
	}
	out.WriteByte(brackets[0])
	for i := 0; i < len(n.items) && out.Len() <= limit; i++ {
		if i > 0 {
			out.WriteString(", ")
		}
		if n.kind == mapNode {
			out.WriteString(n.keys[i].text + ": ")
		}
		n.items[i].summarize(out, limit)
	}
	out.WriteByte(brackets[1])
}
