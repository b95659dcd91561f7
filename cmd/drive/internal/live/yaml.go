package live

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// parse gives the value in a YAML text, or nil.
func parse(text []byte) *yaml.Node {
	var document yaml.Node
	if yaml.Unmarshal(text, &document) != nil || len(document.Content) == 0 {
		return nil
	}
	return document.Content[0]
}

// yaml.v3 writes a character beyond U+FFFF, such as an emoji, as an escape. So each goes through it
// as its number between two of a private character, which stands for itself in the same way.
var (
	beyondEncoder = regexp.MustCompile(`[\x{E000}\x{10000}-\x{1FFFD}\x{20000}-\x{2FFFD}]`)
	standIn       = regexp.MustCompile(`\x{E000}\d+\x{E000}`)
)

func withStandIns(n *yaml.Node) *yaml.Node {
	c := *n
	for _, text := range []*string{&c.Value, &c.HeadComment, &c.LineComment, &c.FootComment} {
		*text = beyondEncoder.ReplaceAllStringFunc(*text, func(character string) string { return fmt.Sprintf("\uE000%d\uE000", []rune(character)[0]) })
	}
	c.Content = slices.Clone(c.Content)
	for i, inner := range c.Content {
		c.Content[i] = withStandIns(inner)
	}
	return &c
}

func encode(n *yaml.Node) []byte {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(withStandIns(n)) // Every node here was parsed, or made of valid UTF-8.
	_ = encoder.Close()
	return standIn.ReplaceAllFunc(text.Bytes(), func(found []byte) []byte {
		code, _ := strconv.Atoi(strings.Trim(string(found), "\uE000"))
		return utf8.AppendRune(nil, rune(code))
	})
}

var (
	// plainText means the same without quotes, to YAML and to the loader, inside brackets too.
	plainText = regexp.MustCompile(`^[\pL\pN_/.][\pL\pN_/.+()'!=~ -]*$`)
	// plainProse does so outside brackets.
	plainProse = regexp.MustCompile(`^\pL[\pL\pN_/.+()'!?,;=~ -]*$`)
	// blockText can be written line by line under a "|".
	blockText = regexp.MustCompile(`^[\pL\pN\pP\pS][\pL\pM\pN\pP\pS \t]*\n[\pL\pM\pN\pP\pS \t\n]*$`)
)

// scalar is text in the plainest style that keeps it. Any ${{ name }} in it stands for a value.
func scalar(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\uFFFD"), Style: yaml.DoubleQuotedStyle}
	switch {
	case (plainText.MatchString(text) || plainProse.MatchString(text)) && !strings.HasSuffix(text, " "):
		n.Style = 0
	case blockText.MatchString(text) && !strings.HasSuffix(text, "\n\n"):
		n.Style = yaml.LiteralStyle
	}
	return n
}

// literal is text that means just itself.
func literal(text string) *yaml.Node { return scalar(strings.ReplaceAll(text, "${{", "$${{")) }

func number(n int) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.Itoa(n)} }

func word(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

// mapping takes names, each followed by its node.
func mapping(pairs ...any) *yaml.Node {
	n := &yaml.Node{Kind: yaml.MappingNode}
	for pair := range slices.Chunk(pairs, 2) {
		set(n, pair[0].(string), pair[1].(*yaml.Node))
	}
	return n
}

// flow is mapping on one line.
func flow(pairs ...any) *yaml.Node {
	n := mapping(pairs...)
	n.Style = yaml.FlowStyle
	return n
}

func list(items ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: items}
}

// step is a bare word without a value.
func step(verb string, value *yaml.Node) *yaml.Node {
	if value == nil {
		return word(verb)
	}
	return mapping(verb, value)
}

func verbOf(step *yaml.Node) string {
	if step = resolved(step); step.Kind == yaml.ScalarNode {
		return step.Value
	} else if step.Content[0].Value == "timeout" {
		return step.Content[2].Value
	}
	return step.Content[0].Value
}

// rename gives a step that has options another verb.
func rename(step *yaml.Node, verb string) { step.Content[keyIndex(step, verbOf(step))] = word(verb) }

// optionsOf is nil for a step that is a bare word.
func optionsOf(step *yaml.Node) *yaml.Node { return field(step, verbOf(step)) }

func resolved(n *yaml.Node) *yaml.Node {
	if n != nil && n.Alias != nil {
		return n.Alias
	}
	return n
}

func keyIndex(n *yaml.Node, name string) int {
	for i := 0; n != nil && n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if n.Content[i].Value == name {
			return i
		}
	}
	return -1
}

// field is nil unless n is a mapping with that name.
func field(n *yaml.Node, name string) *yaml.Node {
	if n = resolved(n); keyIndex(n, name) < 0 {
		return nil
	}
	return n.Content[keyIndex(n, name)+1]
}

// set removes the name if value is nil.
func set(n *yaml.Node, name string, value *yaml.Node) {
	switch i := keyIndex(n, name); {
	case i >= 0 && value == nil:
		n.Content = slices.Delete(n.Content, i, i+2)
	case i >= 0:
		n.Content[i+1] = value
	case value != nil:
		key := scalar(name)
		if name == "y" {
			key = word(name) // The encoder would take it for YAML 1.1's yes.
		}
		n.Content = append(n.Content, key, value)
	}
}

// clone is a copy with its aliases written out, so that it depends on no other node.
func clone(n *yaml.Node) *yaml.Node {
	c := *resolved(n)
	c.Anchor, c.Content = "", slices.Clone(c.Content)
	if c.Tag == "!!merge" {
		c.Tag = ""
	}
	for i, inner := range c.Content {
		c.Content[i] = clone(inner)
	}
	return &c
}

// tidy gives each text in n the plainest style.
func tidy(n *yaml.Node) *yaml.Node {
	if n.Tag == "!!str" {
		return scalar(n.Value)
	}
	for i, inner := range n.Content {
		n.Content[i] = tidy(inner)
	}
	return n
}

// mentions reports whether the text is part of any scalar in n.
func mentions(n *yaml.Node, text string) bool {
	return anyScalar(n, func(value string) bool { return strings.Contains(value, text) })
}

func anyScalar(n *yaml.Node, test func(value string) bool) bool {
	return test(n.Value) || slices.ContainsFunc(n.Content, func(inner *yaml.Node) bool { return anyScalar(inner, test) })
}

// rewrite passes each scalar but the keys through change, with the keys that lead to it.
func rewrite(n *yaml.Node, keys []string, change func(keys []string, text string) string) {
	for i, inner := range n.Content {
		if n.Kind != yaml.MappingNode {
			rewrite(inner, keys, change)
		} else if i%2 == 1 {
			rewrite(inner, append(keys, n.Content[i-1].Value), change)
		}
	}
	if n.Kind != yaml.ScalarNode || len(keys) == 0 {
		return
	}
	// The encoder does not keep every text that it is told to write as a block.
	if text := change(keys, n.Value); text != n.Value || n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 || strings.Contains(text, "\n") {
		*n = *scalar(text)
	}
}
