package scenario

import (
	"slices"
	"strings"
)

// stepCost is what a step counts against MaxExpansion, beside its values.
const stepCost = 256

// reader loads the steps of one scenario in order, and tracks the names that exist.
type reader struct {
	*report
	loader         *Loader
	files          map[*node]*node // included files, by the value that names them
	scope          Scope           // without the locals
	locals         []*local
	checked        map[*local]*node
	anyNameMayCome bool
	chain          []string // the files being read, outermost first
	includedSteps  int
}

func (r *reader) binder() *binder {
	b := &binder{report: r.report, loading: true, anyNameMayCome: r.anyNameMayCome}
	b.scope = b.withLocals(r.scope, r.locals, r.checked)
	return b
}

// define makes a run-time name exist from here on.
func (r *reader) define(name string) {
	if value, _ := r.scope.find(name); value != any(late) {
		r.scope = r.scope.With(name, late)
	}
	r.locals = hidden(r.locals, name)
}

func hidden(locals []*local, name string) []*local {
	return slices.DeleteFunc(slices.Clone(locals), func(l *local) bool { return l.name == name })
}

// fileSteps reads the list that a file must have.
func (r *reader) fileSteps(root *node) []Step {
	list := root.child("steps")
	switch {
	case list == nil:
		if nearest("steps", root.keyTexts()) == "" {
			r.addf(root.pos, "the file has no \"steps\". %s", startWith)
		}
	case list.kind == emptyNode || list.kind == listNode && len(list.items) == 0:
		r.addf(list.pos, "\"steps\" is empty. %s", startWith)
	case list.kind == listNode:
		return r.steps(list)
	case list.kind != brokenNode:
		r.addf(list.pos, `"steps" needs a list. Put each step on a line of its own that starts with a dash and a space: "- ".`)
	}
	return nil
}

// steps returns the good steps of a list.
func (r *reader) steps(list *node) []Step {
	var steps []Step
	for _, n := range list.items {
		if len(r.chain) > 1 {
			if r.includedSteps++; r.includedSteps == MaxIncludedSteps+1 {
				r.addf(n.pos, "the scenario includes more than %d steps from other files, which is the limit. Split it.", MaxIncludedSteps)
			}
		}
		if len(r.chain) > 1 && r.includedSteps > MaxIncludedSteps || !r.spend(n.pos, stepCost+valueCost*len(r.locals)) {
			break
		}
		if step, good := r.step(n); good {
			steps = append(steps, step)
		}
	}
	return steps
}

// step reports whether the step itself is good; its nested steps answer for themselves.
func (r *reader) step(n *node) (Step, bool) {
	failures := r.failures
	step, known := r.verbOf(n)
	if !known {
		return step, false
	}
	step.sees = r.locals
	b := r.binder()
	options, timeout := b.fitStep(step)
	before := r.failures
	r.readNested(&step, options)
	failures += r.failures - before
	b.nested = step.nested
	decoded, _ := b.decodeStep(options, timeout)
	if step.known = decoded; !options.isLate() {
		step.static = decoded
	}
	for _, item := range options.items {
		step.given = append(step.given, item.name)
	}
	if options.node.kind == lateNode && step.shape.short != nil {
		step.given = append(step.given, step.shape.short.name)
	}
	if timeout != nil {
		step.given = append(step.given, "timeout")
	}
	options.each(func(v *value) {
		if v.rules.defines && v.shape.kind == textShape && !v.failed && r.checkName(v.node) {
			if r.define(v.node.text); r.scope.top.count > MaxNames {
				r.add(tooManyNames(v.node.pos))
			}
		}
	})
	broken := false
	options.each(func(v *value) {
		broken = broken || v.node.holds(brokenNode) && v.shape.kind != stepsShape && len(v.items) == 0
	})
	return step, r.failures == failures && !broken && !r.stopped()
}

func tooManyNames(pos Pos) *Problem {
	return pos.Problemf("there are more than %d named values here, which is the limit. Keep related values together under one name.", MaxNames)
}

// checkName reports whether n can be the name of a value.
func (r *report) checkName(n *node) bool {
	switch {
	case n.kind == brokenNode:
	case n.kind == lateNode:
		r.addf(n.pos, "a name must be known before the scenario runs. Write it out.")
	case !validName.MatchString(n.text):
		r.addf(n.pos, `%q cannot be the name of a value. Use letters, digits, "_" and "-", and start with a letter.`, n.text)
	case n.text == "env":
		r.addf(n.pos, `"env" is the name of the environment in ${{ env.NAME }}. Choose another name.`)
	default:
		return true
	}
	return false
}

// readNested reads the step's lists and files of steps.
func (r *reader) readNested(step *Step, options *value) {
	options.each(func(v *value) {
		var nested Included
		switch {
		case v.failed || v.node.kind == brokenNode:
			return
		case v.shape.kind == includedShape && v.written.expanded:
			r.addf(v.node.pos, "the options of an include cannot come from ${{ }} as a whole. Write them out; each can use ${{ }}.")
		case v.shape.kind == includedShape:
			nested = r.include(step, v.node, options)
		case v.shape.kind == structShape && v.node.kind == lateNode && v.shape.short != nil && v.shape.short.shape.kind == includedShape:
			r.include(step, v.node, options)
		case v.shape.kind != stepsShape:
			return
		case v.node.expanded:
			r.addf(v.node.pos, "steps cannot come from ${{ }}. Write them out, or keep them in a file and include it.")
		default:
			scope, locals := r.scope, r.locals
			for _, name := range v.rules.binds {
				r.define(name)
			}
			nested.Steps = r.steps(v.node)
			if len(v.rules.binds) > 0 {
				r.scope, r.locals = scope, locals
			}
		}
		if step.nested == nil {
			step.nested = map[*node]Included{}
		}
		step.nested[v.written] = nested
		step.children = append(step.children, nested.Steps...)
	})
}

// verbOf takes a step apart into its verb, value and timeout.
func (r *reader) verbOf(n *node) (Step, bool) {
	rest, timeout := n.without("timeout")
	name, value := n, &node{kind: emptyNode, pos: n.pos}
	switch {
	case n.kind == brokenNode:
		return Step{}, false
	case rest.kind == mapNode && len(rest.keys) > 0:
		at := max(0, slices.IndexFunc(rest.keys, func(key *node) bool { return r.loader.has(key.text) }))
		name, value = rest.keys[at], rest.items[at]
	case timeout != nil:
		r.addf(n.pos, `"timeout" is not a step of its own. Remove the dash before it, so that it stands right below the name of its step.`)
		return Step{}, false
	case !n.isScalar():
		r.addf(n.pos, `a step is needed here, such as "submit: Hello", but this is %s. Write one step after each dash.`, describe(n))
		return Step{}, false
	}
	if !r.loader.has(name.text) {
		r.unknownVerb(name)
		return Step{}, false
	}
	step := Step{Verb: name.text, Pos: name.pos, shape: shapeOf(r.loader.verbs[name.text].Options), value: value, timeout: timeout}
	good := true
	for _, key := range rest.keys {
		if key != name {
			r.straySibling(step, key)
			good = false
		}
	}
	// With its options beside it and not under it, the step would only seem to lack them.
	return step, good || value.kind != emptyNode
}

func (r *reader) unknownVerb(name *node) {
	if cut := strings.IndexAny(name.text, ": "); cut > 0 && r.loader.has(name.text[:cut]) {
		verb, rest := name.text[:cut], strings.TrimLeft(name.text[cut:], ": ")
		before, _, after := name.pos.split()
		if after = strings.TrimRight(after, " "); strings.HasPrefix(after, ":") {
			rest, after = quote(rest+after), ""
		}
		r.addf(name.pos, "a colon and a space must follow %q. Write:%s", verb, lineToWrite(before+verb+": "+rest+after))
		return
	}
	r.addf(name.pos, "there is no step called %q.%s", shorten(name.text, 60), r.loader.StepAdvice(name.text))
}

func (r *reader) straySibling(step Step, key *node) {
	keys := step.shape.keys()
	switch {
	case slices.Contains(keys, key.text):
		example := key.text + ": ..."
		if short := step.shape.short; short != nil && !short.shortOnly && short.name != key.text && step.value.kind != emptyNode {
			example = short.name + ": ...\n      " + example
		}
		r.addf(key.pos, "%q is an option of %q, so it goes under it, indented further:\n  - %s:\n      %s", key.text, step.Verb, step.Verb, example)
	case r.loader.has(key.text):
		r.addf(key.pos, `%q is a second step in the same item. Start it with a dash of its own: "- ".`, key.text)
	default:
		r.addf(key.pos, `%q cannot stand beside %q; only "timeout" can.%s`, key.text, step.Verb, Suggest(key.text, slices.Concat(keys, []string{"timeout"}, r.loader.names)))
	}
}
