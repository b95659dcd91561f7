package scenario

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
)

// Step is one validated step. It is safe for concurrent use.
type Step struct {
	Verb string
	Pos  Pos // of the verb

	shape         *shape
	value         *node // what follows the verb
	timeout       *node // on the line below the verb, or nil
	given         []string
	static, known any
	nested        map[*node]Included
	children      []Step
	sees          []*local         // locals of the includes around it
	gives         []*local         // its own, if it is an include
	fixed         map[*local]*node // their values when those includes were resolved
}

// Resolve expands the step in the scope and validates it again. The options are
// the verb's struct, by value; the timeout is 0 if the step has none. The error
// is Problems.
func (s Step) Resolve(scope Scope) (options any, timeout time.Duration, err error) {
	b, fixed := s.binderIn(scope)
	b.withLocals(scope, s.gives, fixed)
	b.nested = make(map[*node]Included, len(s.nested))
	for n, included := range s.nested {
		included.Steps = slices.Clone(included.Steps)
		for i := range included.Steps {
			included.Steps[i].fixed = fixed
		}
		included.output.fixed = fixed
		b.nested[n] = included
	}
	v, limit := b.fitStep(s)
	options, timeout = b.decodeStep(v, limit)
	if err := b.err(); err != nil {
		return nil, 0, err
	}
	return options, timeout, nil
}

// binderIn sees the scope and the locals of the includes around the step, whose values it also gives.
func (s Step) binderIn(scope Scope) (b *binder, fixed map[*local]*node) {
	b, fixed = newBinder(scope), map[*local]*node{}
	maps.Copy(fixed, s.fixed)
	b.scope = b.withLocals(scope, s.sees, fixed)
	return b, fixed
}

// withLocals adds the locals to the scope, and evaluates those not yet fixed.
func (b *binder) withLocals(scope Scope, locals []*local, fixed map[*local]*node) Scope {
	result := scope
	for _, l := range locals {
		if fixed[l] == nil {
			inner := *b
			inner.scope = b.withLocals(scope, l.sees, fixed)
			fixed[l] = inner.expandAll(l.written)
		}
		result = result.With(l.name, fixed[l])
	}
	return result
}

// stepTimeout is the option that every step takes.
type stepTimeout struct {
	Timeout time.Duration `opt:"timeout" min:"1ms"`
}

// fitStep validates a step's options, and its timeout if it has one.
func (b *binder) fitStep(s Step) (options, timeout *value) {
	n := b.expand(s.value)
	if n.kind == emptyNode {
		n = &node{kind: mapNode, pos: s.Pos}
		// Where the text is required, the schema misses it.
		if _, _, after := s.Pos.split(); s.shape.takesText() && !s.shape.short.required && strings.HasPrefix(after, ":") && commentHint(s.Pos) != "" {
			b.addf(s.Pos, "%q has a colon but no value.%s", s.Verb, commentHint(s.Pos))
			n.kind = brokenNode
		}
	}
	n, limit := n.without("timeout")
	if limit != nil && s.timeout != nil {
		b.addf(s.timeout.pos, `"timeout" is already among the options of this step. Remove one of the two.`)
	} else if limit == nil {
		limit = s.timeout
	}
	options = b.fit(n, s.shape, noRules, s.Verb, s.Pos)
	options.isStep = true
	if options.short {
		options.items[0].written = s.value
	}
	b.validate(options)
	if limit != nil {
		wrapped := &node{kind: mapNode, keys: []*node{{text: "timeout", pos: limit.pos}}, items: []*node{limit}}
		timeout = b.validated(wrapped, shapeOf(reflect.TypeFor[stepTimeout]()), s.Verb)
	}
	return options, timeout
}

func (b *binder) decodeStep(options, timeout *value) (any, time.Duration) {
	target := reflect.New(options.shape.typ).Elem()
	b.decode(options, target)
	var limit stepTimeout
	if timeout != nil {
		b.decode(timeout, reflect.ValueOf(&limit).Elem())
	}
	return target.Interface(), limit.Timeout
}

// Static returns the options if they need no run-time value. They are shared,
// and must not be changed.
func (s Step) Static() (options any, ok bool) { return s.static, s.static != nil }

// Known is Static for any step. What needs a run-time value is left zero.
func (s Step) Known() any { return s.known }

// Has reports whether the option was written, in short form too.
func (s Step) Has(option string) bool { return slices.Contains(s.given, option) }

// Children returns the nested and included steps, one level down.
func (s Step) Children() []Step { return s.children }

// String returns the step on one short line, unexpanded.
func (s Step) String() string {
	if s.value == nil || s.value.kind == emptyNode {
		return s.Verb
	}
	const limit = 80
	var line strings.Builder
	line.WriteString(s.Verb + ": ")
	s.value.summarize(&line, 4*limit)
	return harmless(shorten(line.String(), limit))
}
