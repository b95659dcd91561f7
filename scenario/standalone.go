package scenario

import (
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// roundName is what a loop calls the number of its round.
const roundName = "index"

var referenceOrEscape = regexp.MustCompile(`\$\$\{\{|\$\{\{.*?\}\}`)

// Standalone is a step that resolves in the scope, as YAML that means the same outside the loops and includes
// around it: their names are filled in, and all others are left. A scalar that is text has the tag !!str.
func (s Step) Standalone(scope Scope) *yaml.Node { return s.filled(scope, false) }

// Shaped is Standalone with every name filled in that stands for more than text, such as a list or a number.
func (s Step) Shaped(scope Scope) *yaml.Node { return s.filled(scope, true) }

func (s Step) filled(scope Scope, shapes bool) *yaml.Node {
	b, _ := s.binderIn(scope)
	// enclosed is nil for a name that is there outside too, or that the step itself gives to its inner steps.
	enclosed := func(written string) *node {
		reference := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(written, "${{"), "}}"))
		name, _, _ := strings.Cut(reference, ".")
		inner := name == roundName && len(s.children) == 0 || slices.ContainsFunc(s.sees, func(l *local) bool { return l.name == name })
		if !inner && !shapes {
			return nil
		}
		value, _ := b.reference(reference, s.Pos)
		if !inner && value != nil && value.isScalar() {
			if _, isText := value.scalar().(string); isText {
				return nil
			}
		}
		return value
	}
	whole := &node{kind: mapNode, keys: []*node{{text: s.Verb}}, items: []*node{s.value}}
	if s.timeout != nil {
		whole.keys, whole.items = append(whole.keys, &node{text: "timeout"}), append(whole.items, s.timeout)
	} else if s.value.kind == emptyNode {
		whole = whole.keys[0]
	}
	return whole.yaml(enclosed)
}

// yaml writes the node out. It fills in each ${{ name }} that valueOf knows; without valueOf, all text is literal.
func (n *node) yaml(valueOf func(written string) *node) *yaml.Node {
	escaped := strings.NewReplacer("${{", "$${{").Replace
	result := &yaml.Node{Kind: yaml.ScalarNode, Value: escaped(n.text)}
	if n.flow {
		result.Style = yaml.FlowStyle
	}
	switch n.kind {
	case listNode, mapNode:
		result.Kind = map[nodeKind]yaml.Kind{listNode: yaml.SequenceNode, mapNode: yaml.MappingNode}[n.kind]
		for i, item := range n.items {
			if n.kind == mapNode {
				result.Content = append(result.Content, n.keys[i].yaml(valueOf))
			}
			result.Content = append(result.Content, item.yaml(valueOf))
		}
		return result
	case emptyNode:
		return result
	}
	if valueOf != nil {
		if whole := referenceOrEscape.FindString(n.text); whole == n.text && valueOf(whole) != nil {
			return valueOf(whole).yaml(nil)
		}
		result.Value = referenceOrEscape.ReplaceAllStringFunc(n.text, func(written string) string {
			if value := valueOf(written); value != nil {
				return escaped(value.asText())
			}
			return written
		})
	}
	if _, isText := n.scalar().(string); isText {
		result.Tag, result.Style = "!!str", yaml.DoubleQuotedStyle
	}
	return result
}
