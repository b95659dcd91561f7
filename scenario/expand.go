package scenario

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// valueCost is what any value counts against MaxExpansion, beside its text.
const valueCost = 64

const namePattern = `[\p{L}_][\p{L}\p{N}_-]*`

var (
	validName      = regexp.MustCompile(`^` + namePattern + `$`)
	validReference = regexp.MustCompile(`^` + namePattern + `(\.[^\s.{}]+)*$`)
)

// expand replaces the ${{ }} of a scalar. Any other node is returned as it is.
func (b *binder) expand(n *node) *node {
	if !b.spend(n.pos, valueCost+len(n.text)) {
		return &node{kind: brokenNode, pos: n.pos}
	}
	if n.expanded || !n.isScalar() || !strings.Contains(n.text, "${{") {
		return n
	}
	result := &node{expanded: true, pos: n.pos}
	var text strings.Builder
	refused := map[string]bool{}
	for rest := n.text; ; {
		before, after, found := strings.Cut(rest, "${{")
		if found && strings.HasSuffix(before, "$") {
			text.WriteString(before + "{{")
			rest = after
			continue
		}
		text.WriteString(before)
		if !found {
			break
		}
		inside, after, closed := strings.Cut(after, "}}")
		if !closed {
			b.addf(n.pos, `"${{" is never closed. Write ${{ name }} for a value, or $${{ for the characters themselves.`)
			result.kind = brokenNode
			break
		}
		written := "${{" + inside + "}}"
		value, err := b.reference(strings.TrimSpace(inside), n.pos)
		switch {
		case err != nil:
			if !refused[written] {
				b.addf(within(n.pos, written), "%s", sentence(err))
			}
			refused[written], result.kind = true, brokenNode
		case written == n.text:
			return b.moved(value, n.pos, 0)
		case !b.spend(n.pos, value.size()) || value.holds(brokenNode):
			result.kind = brokenNode
		case value.holds(lateNode):
			result.kind = max(result.kind, lateNode)
		default:
			text.WriteString(value.asText())
		}
		if rest = after; b.stopped() {
			return &node{kind: brokenNode, pos: n.pos}
		}
	}
	result.text = text.String()
	return result
}

func (n *node) size() int {
	size := len(n.text)
	for _, key := range n.keys {
		size += len(key.text)
	}
	for _, item := range n.items {
		size += valueCost + item.size()
	}
	return size
}

// within narrows a position to a part of what stands there.
func within(pos Pos, part string) Pos {
	_, at, _ := pos.split()
	if before, _, found := strings.Cut(at, part); found {
		pos.Column += utf8.RuneCountInString(before)
		pos.width = utf8.RuneCountInString(part)
	}
	return pos
}

// moved copies a name's value to the place where it is used.
func (b *binder) moved(n *node, pos Pos, depth int) *node {
	if depth > MaxNesting {
		b.add(tooDeep(pos))
	}
	if depth > MaxNesting || !b.spend(pos, valueCost+len(n.text)) {
		return &node{kind: brokenNode, pos: pos}
	}
	moved := &node{kind: n.kind, expanded: true, text: n.text, pos: pos}
	for _, key := range n.keys {
		moved.keys = append(moved.keys, b.moved(key, pos, depth))
	}
	for _, item := range n.items {
		moved.items = append(moved.items, b.moved(item, pos, depth+1))
	}
	return moved
}

// expandAll expands a JSON value through and through, its keys too.
func (b *binder) expandAll(n *node) *node {
	if n = b.expand(n); n.expanded || len(n.items) == 0 {
		return n
	}
	result := &node{kind: n.kind, flow: n.flow, expanded: true, pos: n.pos}
	for _, item := range n.items {
		result.items = append(result.items, b.expandAll(item))
	}
	result.keys = b.expandKeys(n)
	for _, key := range result.keys {
		if key.unknown() {
			return &node{kind: key.kind, pos: n.pos}
		}
	}
	return result
}

// expandKeys returns a map's keys as text, and refuses two that become the same.
func (b *binder) expandKeys(n *node) []*node {
	var keys []*node
	seen := map[string]bool{}
	for _, key := range n.keys {
		key = b.expand(key)
		switch {
		case key.unknown():
		case !key.isScalar():
			b.addf(key.pos, "a name must be text, but this is %s. Use a value that is text.", describe(key))
			key = &node{kind: brokenNode, pos: key.pos}
		case seen[key.text]:
			b.addf(key.pos, "%q is given twice once ${{ }} is filled in. Remove one of the two.", key.text)
			key = &node{kind: brokenNode, pos: key.pos}
		default:
			seen[key.text] = true
		}
		keys = append(keys, key)
	}
	return keys
}

// reference returns the value of what stands between ${{ and }}.
func (b *binder) reference(reference string, pos Pos) (*node, error) {
	if !validReference.MatchString(reference) {
		return nil, fmt.Errorf("only a name can stand between ${{ and }}, such as ${{ size }} or ${{ result.items.0 }}. For the characters themselves, write $${{")
	}
	path := strings.Split(reference, ".")
	value, found := b.scope.find(path[0])
	if !found && b.anyNameMayCome {
		return late, nil
	} else if !found {
		return nil, b.unknownName(path)
	}
	switch held := value.(type) {
	case environment:
		if len(path) != 2 {
			return nil, fmt.Errorf("env needs the name of one environment variable, such as ${{ env.API_KEY }}")
		}
		text, set := held(path[1])
		if !set {
			return nil, fmt.Errorf("the environment variable %s is not set. Set it before you run drive", path[1])
		}
		value, path = text, path[1:]
	case *lateVar:
		value = b.lateVar(held)
	}
	n, err := nodeOf(value)
	if err != nil {
		return nil, fmt.Errorf("${{ %s }} has no value: %w", reference, err)
	}
	for i := 1; i < len(path) && !n.unknown(); i++ {
		b.spend(pos, len(n.keys)) // the search is work too
		child := n.child(path[i])
		if child == nil {
			return nil, missingPart(strings.Join(path[:i], "."), n, path[i])
		}
		n = child
	}
	return n, nil
}

func (b *binder) lateVar(v *lateVar) *node {
	if b.loading {
		return v.checked
	}
	inner := *b
	inner.scope = v.scope
	for _, name := range v.needs {
		if value, found := b.scope.find(name); found {
			inner.scope = inner.scope.With(name, value)
		}
	}
	return inner.expandAll(v.written)
}

func (b *binder) unknownName(path []string) error {
	name, known := path[0], b.scope.names()
	if len(path) > 1 && (name == "vars" || name == "matrix") {
		return fmt.Errorf("a value goes by its own name, without %q in front. Write ${{ %s }}", name+".", strings.Join(path[1:], "."))
	}
	if name == "session" && b.inHeader {
		return fmt.Errorf("there is no session yet when the header is read. Use ${{ session }} in a step")
	}
	if hint := Suggest(name, known); hint != "" {
		return fmt.Errorf("there is no value called %q.%s", name, hint)
	}
	return fmt.Errorf(`there is no value called %q at this point. Add it under "vars", pass -var %s=VALUE, or move the step that makes it further up`, name, name)
}

func missingPart(path string, n *node, part string) error {
	switch {
	case n.kind == listNode:
		return fmt.Errorf("%s has no item %q. It is a list of %d, counted from 0", path, part, len(n.items))
	case n.kind != mapNode:
		return fmt.Errorf("%s has no part called %q, because it is %s. Write ${{ %s }}", path, part, describe(n), path)
	case len(n.keys) == 0:
		return fmt.Errorf("%s has no part called %q, because it is empty", path, part)
	}
	hint := Suggest(part, n.keyTexts())
	if hint == "" {
		hint = " It has " + shorten(listing(n.keyTexts(), "and"), 200)
	}
	return fmt.Errorf("%s has no part called %q.%s", path, part, hint)
}

// sentence returns an error's text with a full stop, unless it has its own
// ending or ends in something to copy.
func sentence(err error) string {
	text := err.Error()
	if text == "" || strings.Contains(text, "\n") || strings.ContainsAny(text[len(text)-1:], ".?!{}") {
		return text
	}
	return text + "."
}
