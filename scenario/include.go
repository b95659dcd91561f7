package scenario

import (
	"cmp"
	"os"
	"slices"
	"strings"
)

// include reads the file that name names, with the locals among the step's options.
func (r *reader) include(step *Step, name *node, options *value) Included {
	root := r.includedFile(step, name)
	if root == nil {
		r.anyNameMayCome = true // the file may have defined some
		return Included{}
	}
	outer := r.locals
	given := map[string]bool{}
	give := func(key, written *node, sees []*local) {
		if given[key.text] || !r.checkName(key) || !r.spend(key.pos, valueCost*len(r.locals)) {
			return
		}
		given[key.text] = true
		l := &local{key.text, written, sees}
		step.gives = append(step.gives, l)
		r.locals = append(hidden(r.locals, l.name), l)
	}
	for _, option := range options.items {
		if !option.rules.locals {
			continue
		}
		if option.node.holds(lateNode) {
			r.addf(option.node.pos, `the names for an included file must be known before the scenario runs. Write them out as "name: value" pairs.`)
		}
		for i, key := range option.node.keys {
			give(key, option.node.items[i], outer)
		}
	}
	defaults := r.pairs(root, "vars")
	for i, key := range defaults.keys {
		give(key, defaults.items[i], r.locals)
	}
	r.binder() // evaluates the locals before a step can redefine what they use

	path := root.pos.File
	r.chain = append(r.chain, path)
	included := Included{Path: path, Steps: r.fileSteps(root), Tools: toolNames(root.child("tools"))}
	if output := root.child("output"); output != nil {
		r.binder().expandAll(output)
		included.output = Step{value: output, sees: r.locals}
	}
	r.chain = r.chain[:len(r.chain)-1]
	// An outer local stays hidden if the file has defined its name anew.
	r.locals = slices.DeleteFunc(slices.Clone(outer), func(l *local) bool { return !given[l.name] && !slices.Contains(r.locals, l) })
	return included
}

func toolNames(tools *node) (names []string) {
	if tools == nil {
		return nil
	}
	list := tools.items
	if tools.kind != listNode {
		list = []*node{tools}
	}
	for _, tool := range list {
		names = append(names, cmp.Or(tool.child("name"), tool).text)
	}
	return names
}

// includedFile returns the file as a map with "steps", or nil.
func (r *reader) includedFile(step *Step, name *node) *node {
	if name.kind == lateNode {
		r.addf(name.pos, "the file to include must be known before the scenario runs. Write its path out, or take it from vars or matrix.")
		return nil
	}
	path := beside(name.pos.File, name.text)
	if root, read := r.files[name]; read {
		return root
	}
	if len(r.chain) > MaxIncludeDepth {
		r.addf(name.pos, "files include one another more than %d deep here, which is the limit. Include this one from further out.", MaxIncludeDepth)
		return nil
	}
	if slices.ContainsFunc(r.chain, func(open string) bool { return sameFile(open, path) }) {
		r.addf(name.pos, "this include leads in a circle, so it would never end. Remove one link of:\n  %s -> %s", strings.Join(r.chain, " -> "), path)
		return nil
	}
	data, err := readFile(path)
	if err != nil {
		r.addf(name.pos, "the file %s %s A path starts from the folder of this file.", path, sentence(err))
		return nil
	}
	// Parsing takes far more memory than the text.
	const parseCost = 8
	if !r.spend(name.pos, parseCost*len(data)) {
		return nil
	}
	at := step.Pos
	root := r.asIncluded(r.parse(path, data, &at))
	r.files[name] = root
	return root
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func (r *reader) asIncluded(root *node) *node {
	switch {
	case root == nil:
		return nil
	case root.kind == listNode:
		return &node{kind: mapNode, keys: []*node{{text: "steps"}}, items: []*node{root}, pos: root.pos}
	case root.kind != mapNode:
		r.addf(root.pos, `an included file needs a list of steps, each on a line that starts with "- ".`)
		return nil
	}
	allowed := []string{"steps", "vars", "name", "description"}
	// A workflow can be included whole, to test it. The outer file's header then takes the place of its own.
	if root.child("output") != nil || InWorkflowFolder(root.pos.File) {
		allowed = append(allowed, "output", "tags", "tools", "env", "timeout", "opencode")
	}
	for _, key := range root.keys {
		if slices.Contains(allowed, key.text) {
			continue
		}
		hint := Suggest(key.text, allowed)
		if hint == "" {
			hint = " Move it to the scenario that includes this file."
		}
		r.addf(key.pos, "an included file takes only %s, so %q would have no effect.%s", listing(allowed, "and"), key.text, hint)
	}
	return root
}
