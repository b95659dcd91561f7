package scenario

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// parse returns the file's one value, or nil if its mistakes leave none.
func (r *report) parse(path string, data []byte, includedAt *Pos) *node {
	src := r.newSource(path, data, includedAt)
	if src == nil {
		return nil
	}
	lines, readable := r.scan(src)
	if !readable {
		return nil
	}
	documents, err := parseYAML(lines)
	if err != nil {
		r.add(syntaxProblem(src, lines, err))
		return nil
	}
	if len(documents) == 0 {
		r.addf(Pos{File: path, Line: 1, Column: 1, source: src}, "the file is empty. %s", startWith)
		return nil
	}
	if len(documents) > 1 {
		r.addf(src.wholeLine(documents[1].Line), `"---" starts a second document, but a file holds only one scenario. Remove this line, or move what follows to a file of its own.`)
	}
	t := tree{report: r, source: src, lines: lines, open: map[*yaml.Node]bool{}}
	root := t.build(documents[0].Content[0], 0)
	if t.refused {
		return nil
	}
	return root
}

const startWith = "A scenario needs at least one step, like this:\n  steps:\n    - submit: Hello"

// parseYAML returns the first two documents that are not empty.
func parseYAML(lines []string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines, "\n")))
	for len(documents) < 2 {
		doc := new(yaml.Node)
		if err := decoder.Decode(doc); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if len(doc.Content) > 0 && !isEmpty(doc.Content[0]) {
			documents = append(documents, doc)
		}
	}
	return documents, nil
}

func isEmpty(y *yaml.Node) bool { return y.Kind == yaml.ScalarNode && y.Value == "" && y.Style == 0 }

var errorLine = regexp.MustCompile(`^yaml: line (\d+):`)

// syntaxProblem finds the line that YAML stumbled over. YAML often names the
// start of the enclosing block instead, so this looks for the shortest start of
// the file that fails in the same way.
func syntaxProblem(src *source, lines []string, err error) *Problem {
	low, high := 1, len(lines)
	if m := errorLine.FindStringSubmatch(err.Error()); m != nil {
		named, _ := strconv.Atoi(m[1])
		low = max(1, min(named, high))
	}
	for low < high {
		middle := (low + high) / 2
		if _, other := parseYAML(lines[:middle]); other != nil && other.Error() == err.Error() {
			high = middle
		} else {
			low = middle + 1
		}
	}
	for low > 1 && strings.TrimSpace(lines[low-1]) == "" {
		low--
	}
	pos, text := src.wholeLine(low), strings.TrimSpace(lines[low-1])
	says := func(words string) bool { return strings.Contains(err.Error(), words) }
	switch {
	case says("max depth"):
		return tooDeep(pos)
	case says("expected ',' or"), says("expected node content"):
		return pos.Problemf("a comma or a closing bracket is missing in or after this line. Put a comma between items, and close each [ with ] and each { with }.")
	case says("tab character"):
		return pos.Problemf("%s", tabMessage)
	case says("unknown anchor"):
		return pos.Problemf(`YAML reads a word that starts with "*" as the name of an earlier value, and there is none of that name. Put the text in quotes.`)
	case says("escape"), says("hexdecimal"):
		return pos.Problemf(`inside double quotes, a backslash starts a special character. Write \\ for a backslash, or use single quotes.`)
	case says("end of stream"), says("document indicator"):
		return pos.Problemf("a quote opens here and never closes. Add the closing quote.")
	case strings.HasPrefix(text, "-") && len(text) > 1 && text[1] != ' ' && text[1] != '-':
		return pos.Problemf("a space is missing after the dash. Write:\n  - %s", text[1:])
	case says("expected ':'"):
		return pos.Problemf(`this line is neither "name: value" nor an item of a list. Add the colon and a space after it, or start the line with "- ".`)
	case says("expected key"), says("expected '-'"), says("not allowed in this context"), says("document start"):
		return pos.Problemf(`this line does not line up with the lines above. Indent it exactly as far as the lines that it belongs with, and start each item of a list with "- ".`)
	}
	return pos.Problemf("this line cannot be read as YAML. Check its indentation, and put text that has punctuation in quotes.")
}

const tabMessage = "this line is indented with a tab, and YAML allows only spaces. Replace each tab with spaces."

func tooDeep(pos Pos) *Problem {
	return pos.Problemf("lists and maps are nested more than %d deep here, which is the limit. Make the value flatter.", MaxNesting)
}

// tree builds nodes from YAML's, and applies the checks that YAML leaves out.
type tree struct {
	*report
	source  *source
	lines   []string
	open    map[*yaml.Node]bool // anchors being built
	alias   *yaml.Node          // the outermost alias being written out
	aliased int
	refused bool
}

func (t *tree) refuse(p *Problem) *node {
	if !t.refused {
		t.add(p)
	}
	t.refused = true
	return &node{kind: brokenNode}
}

func (t *tree) position(y *yaml.Node) Pos {
	pos := Pos{t.source.path, y.Line, y.Column, utf8.RuneCountInString(y.Value), t.source}
	if y.Kind == yaml.ScalarNode && y.Style == 0 && y.Anchor == "" || y.Line > len(t.lines) {
		return pos
	}
	// Finding a column takes time, so a line of generated data goes without widths.
	const longestLine = 2000
	if line := t.lines[y.Line-1]; len(line) <= longestLine {
		rest := line[byteOffset(line, y.Column-1):]
		end := valueEnd(rest)
		if isBarePair(y) {
			end = plainEnd(rest, 0, false, false)
		}
		pos.width = utf8.RuneCountInString(rest[:end])
	}
	return pos
}

// isBarePair reports whether y is a map without braces inside brackets: [a: b].
func isBarePair(y *yaml.Node) bool {
	return y.Kind == yaml.MappingNode && y.Style&yaml.FlowStyle != 0 && len(y.Content) == 2 &&
		y.Content[0].Line == y.Line && y.Content[0].Column == y.Column
}

func (t *tree) build(y *yaml.Node, depth int) *node {
	if t.refused {
		return &node{kind: brokenNode}
	}
	n := &node{pos: t.position(y), flow: y.Style&yaml.FlowStyle != 0 && !isBarePair(y)}
	if t.alias != nil {
		if t.aliased++; t.aliased > MaxAliasValues {
			return t.refuse(t.position(t.alias).Problemf("the aliases (*name) of this file stand for more than %d values, which is the limit. Use fewer aliases inside one another.", MaxAliasValues))
		}
		if !t.spend(t.position(t.alias), len(y.Value)) {
			t.refused = true
			return &node{kind: brokenNode}
		}
	}
	if depth > MaxNesting {
		return t.refuse(tooDeep(n.pos))
	}
	if y.Anchor != "" {
		t.open[y] = true
		defer delete(t.open, y)
	}
	switch {
	case y.Kind == yaml.AliasNode:
		if t.open[y.Alias] {
			return t.refuse(n.pos.Problemf("*%s stands inside the value that it names, so that value would never end. Remove it.", y.Value))
		}
		if t.alias == nil {
			t.alias = y
			defer func() { t.alias = nil }()
		}
		return t.build(y.Alias, depth)
	case y.Style&yaml.TaggedStyle != 0 && y.Tag != "!!str":
		n.kind = brokenNode
		t.addf(n.pos, `YAML reads a word that starts with "!" as a type, and drops it. Put the text in quotes.`)
	case y.Kind == yaml.SequenceNode:
		n.kind = listNode
		for _, item := range y.Content {
			n.items = append(n.items, t.build(item, depth+1))
		}
	case y.Kind == yaml.MappingNode:
		n.kind = mapNode
		t.fillMap(n, y, depth)
	case isEmpty(y):
		n.kind = emptyNode
	case y.Style == 0:
		n.kind, n.text = plainNode, y.Value
	default:
		n.text = y.Value
	}
	return n
}

func (t *tree) fillMap(n *node, y *yaml.Node, depth int) {
	var merged []*node
	lineOf := map[string]int{}
	for i := 0; i+1 < len(y.Content); i += 2 {
		key, item := t.build(y.Content[i], depth+1), t.build(y.Content[i+1], depth+1)
		line, repeated := lineOf[key.text]
		switch {
		case key.kind == brokenNode:
		case !key.isScalar():
			t.addf(key.pos, "a name is needed before the colon. If this is text, put all of it in quotes.")
		case key.kind == plainNode && key.text == "<<":
			if item.kind == listNode {
				merged = append(merged, item.items...)
			} else {
				merged = append(merged, item)
			}
		case repeated:
			t.addf(key.pos, `%q is already given on line %d. Remove one of the two or, if they are two steps, start each with "- ".`, key.text, line)
		case n.flow && item.kind == emptyNode:
			t.addf(key.pos, "%q has no value. Write a colon and a value after it or, if it belongs to the text before the comma, put all of that text in quotes.", key.text)
		default:
			if item.kind == emptyNode {
				item.pos = key.pos
			}
			lineOf[key.text] = key.pos.Line
			n.keys, n.items = append(n.keys, key), append(n.items, item)
		}
	}
	for _, other := range merged {
		if other.kind != mapNode && other.kind != brokenNode {
			t.addf(other.pos, `"<<" copies the keys of a map, and this is not a map. Write "<<: *name", where &name marks a map.`)
		}
		for i, key := range other.keys {
			if _, given := lineOf[key.text]; !given {
				lineOf[key.text] = key.pos.Line
				n.keys, n.items = append(n.keys, key), append(n.items, other.items[i])
			}
		}
	}
}
