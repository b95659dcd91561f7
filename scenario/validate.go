package scenario

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// validated fits n to the shape, and reports what the shape's schema refuses.
func (b *binder) validated(n *node, s *shape, name string) *value {
	v := b.fit(n, s, noRules, name, n.pos)
	b.validate(v)
	return v
}

func (b *binder) validate(root *value) {
	var invalid *jsonschema.ValidationError
	if b.stopped() || !errors.As(root.shape.validator().Validate(root.instance()), &invalid) {
		return
	}
	failures := leaves(invalid)
	slices.SortStableFunc(failures, func(a, b *jsonschema.ValidationError) int {
		return strings.Compare(a.InstanceLocation, b.InstanceLocation)
	})
	for _, failure := range failures {
		v, name := root.locate(failure.InstanceLocation)
		if v.failed || v.node.unknown() || v.rules.apart || v.readsOwnText() {
			continue
		}
		v.failed = true
		switch keyword := path.Base(failure.KeywordLocation); keyword {
		case "additionalProperties", "required":
			b.explainKeys(v, name)
		default:
			b.addf(v.node.pos, "%s", explain(v, name, keyword))
		}
	}
}

func leaves(err *jsonschema.ValidationError) []*jsonschema.ValidationError {
	if len(err.Causes) == 0 {
		return []*jsonschema.ValidationError{err}
	}
	var all []*jsonschema.ValidationError
	for _, cause := range err.Causes {
		all = append(all, leaves(cause)...)
	}
	return all
}

// locate returns the value at a JSON pointer, and the key that the user wrote for it.
func (v *value) locate(pointer string) (*value, string) {
	name := v.name
	for _, part := range strings.Split(pointer, "/")[1:] {
		outer := v
		if v.shape.kind == structShape {
			v = v.field(part)
		} else {
			i, _ := strconv.Atoi(part)
			v = v.items[i]
		}
		if !outer.short && outer.shape.kind != listShape {
			name = v.name
		}
	}
	return v, name
}

// explain says in plain words why the schema's keyword refused v.
func explain(v *value, name, keyword string) string {
	n, rules := v.node, v.rules
	switch keyword {
	case "minLength", "minItems", "minProperties":
		return fmt.Sprintf("%q cannot be empty. Give it %s.", name, v.expected())
	case "minimum":
		return fmt.Sprintf("%q cannot be less than %s, but this is %s.", name, rules.min, n.text)
	case "maximum":
		return fmt.Sprintf("%q cannot be more than %s, but this is %s.", name, rules.max, n.text)
	}
	wrong := fmt.Sprintf("%q needs %s, but this is %s.", name, v.expected(), describe(n))
	_, at, _ := n.pos.split()
	switch {
	case n.kind == emptyNode:
		return fmt.Sprintf("%q has no value. Give it %s.%s", name, v.expected(), commentHint(n.pos))
	case v.shape.kind == mapShape && n.kind == listNode:
		return wrong + " Write each pair on a line of its own, without a dash."
	case v.shape.kind == mapShape:
		return wrong + " Put a name and a colon before each value, as in {name: value}."
	case len(rules.enum) > 0 && n.isScalar():
		return wrong + Suggest(n.text, rules.enum)
	case n.expanded:
		return wrong
	case v.shape.isText() && n.flow && len(rules.enum) == 0 && strings.ContainsAny(at[max(0, len(at)-1):], "]}"):
		return fmt.Sprintf("%q needs text, but YAML reads %s. If it is text, put it in quotes:%s", name, describeBrackets(n), quotedLine(n.pos))
	case v.shape.isText() && isSentence(n):
		return fmt.Sprintf("%q needs text, but YAML reads the colon as the end of a name. Put the text in quotes:%s", name, quotedLine(n.pos))
	case v.shape.kind == structShape && len(v.shape.options) == 0:
		return fmt.Sprintf("%q takes no value. Write only:\n  - %s", name, name)
	case n.kind == textNode && slices.Contains([]shapeKind{boolShape, intShape, floatShape}, v.shape.kind) && resolvePlain(n.text) != n.text && n.text != "":
		return wrong + " Write it without quotes."
	case v.shortOf != nil && !v.shape.isText() && len(v.shortOf.keys()) > 1:
		return wrong + fmt.Sprintf(" For more, give it options in { }: %s.", listing(v.shortOf.keys(), "or"))
	}
	return wrong
}

// isSentence reports whether a map may be one line of text with a colon in it.
func isSentence(n *node) bool {
	if n.kind != mapNode || n.flow || n.expanded || len(n.keys) != 1 || n.items[0].pos.Line != n.pos.Line {
		return false
	}
	return n.keys[0].kind == plainNode
}

// commentHint is for a key whose value may have been taken for a comment.
func commentHint(key Pos) string {
	before, at, after := key.split()
	if comment := strings.TrimLeft(after, ": \t"); strings.HasPrefix(comment, "#") {
		return ` YAML reads "# " as the start of a comment; if that is the text, put it in quotes:` + lineToWrite(before+at+": "+quote(comment))
	}
	return ""
}

func (v *value) expected() string { return v.shape.inWords(v.rules) }

func describe(n *node) string {
	switch n.kind {
	case listNode:
		return "a list"
	case mapNode:
		return `a map of "name: value" pairs`
	case emptyNode:
		return "empty"
	}
	return strconv.Quote(shorten(n.text, 60))
}

func describeBrackets(n *node) string {
	if n.kind == listNode {
		return "[ ] as a list"
	}
	return `{ } as "name: value" pairs`
}

// explainKeys reports a struct's unknown keys and then its missing ones, unless
// an unknown one may be what was meant.
func (b *binder) explainKeys(v *value, name string) {
	keys := v.shape.keys()
	if v.isStep {
		keys = append(keys, "timeout")
	}
	var guessed []string
	for _, stray := range v.strays {
		what := fmt.Sprintf("%q has no option called %q.", name, stray.text)
		if name == "" {
			what = fmt.Sprintf("there is no setting called %q.", stray.text)
		}
		guess, nesting := meant(stray.text, keys), v.shape.nestingAdvice(stray.text)
		guessed = append(guessed, guess...)
		switch {
		case len(guess) > 0:
			b.addf(stray.pos, "%s%s", what, didYouMean(guess...))
		case name == "" && nesting != "":
			b.addf(stray.pos, "%s%s", what, nesting)
		case nesting != "" && (!v.shape.takesText() || !isSentence(v.node)):
			b.addf(stray.pos, "%s It takes %s.\n%s", what, listing(keys, "and"), nesting[1:])
		case v.rules.shape != nil && v.rules.shape.kind == listShape && isSentence(v.node) && v.node.items[0].scalar() == true:
			b.addf(stray.pos, "%s It needs a list of names. Write:\n  %s: [%s]", what, name, stray.text)
			return
		case v.shape.takesText() && len(v.items) == 0 && (isSentence(v.node) || v.node.flow):
			b.addf(stray.pos, "%s It takes %s.\nIf all of it is text, put it in quotes:%s", what, listing(keys, "and"), quotedLine(v.node.pos))
			return
		case name == "":
			b.addf(stray.pos, "%s A step belongs in the list under \"steps\".\nThe settings are %s.", what, listing(keys, "and"))
		default:
			b.addf(stray.pos, "%s It takes %s.", what, listing(keys, "and"))
		}
	}
	for _, o := range v.shape.options {
		if !o.required || v.field(o.name) != nil || slices.Contains(guessed, o.name) {
			continue
		}
		if o == v.shape.short && (o.shortOnly || len(v.node.keys) == 0) {
			b.addf(v.key, "%q needs a value. Write %s after \"%s: \".%s", name, o.shape.inWords(o), name, commentHint(v.key))
		} else {
			b.addf(v.key, `%q needs %q. Add "%s:" followed by %s.`, name, o.name, o.name, o.shape.inWords(o))
		}
	}
}

// takesText reports whether free text can stand for a value of the shape.
func (s *shape) takesText() bool {
	switch {
	case s.kind == listShape:
		return s.item.takesText()
	case s.short != nil:
		return len(s.short.enum) == 0 && s.short.shape.takesText()
	}
	return s.kind == textShape
}
