package scenario

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Loader reads files against one vocabulary. It is safe for concurrent use.
type Loader struct {
	verbs map[string]Verb
	names []string
}

// NewLoader returns a loader for the verbs. It looks at a verb's options only
// when a file first uses it, and panics then if their types or tags are invalid.
func NewLoader(verbs []Verb) *Loader {
	l := &Loader{verbs: make(map[string]Verb, len(verbs))}
	for _, verb := range verbs {
		l.verbs[verb.Name] = verb
		l.names = append(l.names, verb.Name)
	}
	return l
}

func (l *Loader) has(verb string) bool {
	_, found := l.verbs[verb]
	return found
}

// Inputs are the values that a file gets from outside.
type Inputs struct {
	Vars      map[string]string           // from -var; they win over vars and matrix
	LookupEnv func(string) (string, bool) // nil means os.LookupEnv
	Late      []string                    // names that exist only at run time, beside project and session
}

// projectStandIn is ${{ project }} in Scenario.Header.
const projectStandIn = "/project"

// Load returns one scenario for each combination of the file's matrix. The
// error is Problems. If the header is good, the scenarios come with the error,
// marked Incomplete.
func (l *Loader) Load(path string, in Inputs) ([]*Scenario, error) {
	data, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	return l.LoadText(path, data, in)
}

// LoadText is Load for text that stands for the file at path.
func (l *Loader) LoadText(path string, data []byte, in Inputs) ([]*Scenario, error) {
	r := &report{}
	root := r.parse(path, data, nil)
	switch {
	case root == nil || root.kind == brokenNode:
		return nil, r.err()
	case root.kind == listNode:
		r.addf(root.pos, `a scenario's steps go under "steps". Add the line "steps:" above this one.`)
		return nil, r.err()
	case root.kind != mapNode:
		r.addf(root.pos, "this is only text, and not a scenario. %s", startWith)
		return nil, r.err()
	}

	secrets := map[string]bool{}
	given := in.scope(func(secret string) {
		if secrets != nil && secret != "" {
			secrets[secret] = true
		}
	})
	lateNames := append([]string{"project", "session"}, in.Late...)
	failures := r.failures
	vars, axes := r.pairs(root, "vars"), r.pairs(root, "matrix")
	r.checkMentions(root, vars, axes)
	combinations, matrix := r.combinations(axes, vars, given, lateNames)
	headerGood := r.failures == failures
	files := map[*node]*node{}
	var scenarios []*Scenario
	for _, c := range combinations {
		s := &Scenario{Path: path, Values: given, root: root}
		for name, value := range c {
			s.Values = s.Values.With(name, value)
		}
		failures = r.failures
		s.Values = r.withVars(s.Values, vars, lateNames)
		r.fillHeader(s, vars, matrix)
		headerGood = headerGood && r.failures == failures

		steps := &reader{report: r, loader: l, files: files, scope: withLate(s.Values, lateNames), checked: map[*local]*node{}, chain: []string{path}}
		s.Steps = steps.fileSteps(root)
		if output := root.child("output"); output != nil {
			steps.binder().expandAll(output)
		}
		scenarios = append(scenarios, s)
	}

	longestFirst := slices.SortedFunc(maps.Keys(secrets), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	secrets = nil // steps may run concurrently from here on
	for i, s := range scenarios {
		s.Secrets, s.Variant, s.Incomplete = longestFirst, combinations[i].variant(longestFirst), len(r.problems) > 0
	}
	separateVariants(scenarios)
	for _, p := range r.problems {
		p.Message = redact(p.Message, longestFirst)
	}
	if !headerGood || r.stopped() {
		scenarios = nil
	}
	return scenarios, r.err()
}

// scope returns the -var values, and an env that notes what is read from it.
func (in Inputs) scope(note func(value string)) Scope {
	var scope Scope
	for name, text := range in.Vars {
		kind := plainNode
		if text == "" {
			kind = textNode
		}
		scope = scope.With(name, &node{kind: kind, text: text, expanded: true})
	}
	lookup := in.LookupEnv
	if lookup == nil {
		lookup = os.LookupEnv
	}
	return scope.With("env", environment(func(name string) (string, bool) {
		value, set := lookup(name)
		note(value)
		return value, set
	}))
}

// redact hides the secrets that are long enough not to match by chance.
func redact(text string, secrets []string) string {
	const shortestSecret = 6
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			quoted := describe(&node{text: secret}) // escaped, and perhaps cut short
			text = strings.NewReplacer(secret, "***", quoted[1:len(quoted)-1], "***").Replace(text)
		}
	}
	return text
}

func (r *report) fillHeader(s *Scenario, vars *node, matrix map[string][]any) {
	scope := s.Values.With("project", projectStandIn)
	s.Header = (&binder{report: r, scope: scope}).header(s.root)
	s.Name = cmp.Or(s.Header.Name, strings.TrimSuffix(filepath.Base(s.Path), filepath.Ext(s.Path)))
	s.Header.Name, s.Header.Matrix, s.Header.Vars = s.Name, matrix, map[string]any{}
	for b := s.Values.top; b != nil && len(vars.keys) > 0; b = b.below {
		switch value := b.value.(type) {
		case *node:
			s.Header.Vars[b.name] = value.json()
		case *lateVar:
			s.Header.Vars[b.name] = value.written.json()
		}
	}
	maps.DeleteFunc(s.Header.Vars, func(name string, _ any) bool { return matrix[name] != nil })
}

// ParseStep reads one step, such as "submit: Hello", as if it stood in a file of
// the given name. Its ${{ names }} are looked up only by Resolve. The error is Problems.
func (l *Loader) ParseStep(name, text string) (Step, error) {
	r := &reader{report: &report{}, loader: l, files: map[*node]*node{}, checked: map[*local]*node{}, chain: []string{name}, anyNameMayCome: true}
	if strings.TrimSpace(text) == "" {
		return Step{}, Problems{Pos{File: name}.Problemf(`the step is empty. Write one such as "submit: Hello".`)}
	}
	n := r.parse(name, []byte(text), nil)
	if n == nil {
		return Step{}, r.err()
	}
	if n.kind == listNode && len(n.items) == 1 {
		n = n.items[0]
	}
	step, _ := r.step(n)
	if err := r.err(); err != nil {
		return Step{}, err
	}
	return step, nil
}
