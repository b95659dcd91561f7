package scenario

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// pairs returns the map under one of a file's keys, or an empty one.
func (r *report) pairs(root *node, key string) *node {
	n := root.child(key)
	switch {
	case n == nil || n.kind == brokenNode:
	case len(n.keys) > MaxNames:
		r.add(tooManyNames(n.keys[MaxNames].pos))
	case n.kind == mapNode:
		return n
	default:
		r.addf(n.pos, `%q needs "name: value" pairs, but this is %s.`, key, describe(n))
	}
	return &node{kind: mapNode}
}

// withVars adds the file's vars to the scope, each seeing those above it. One
// that the scope already has, from -var, is left as it is.
func (r *report) withVars(scope Scope, vars *node, lateNames []string) Scope {
	outer := scope
	for i, key := range vars.keys {
		if _, given := outer.find(key.text); !r.checkName(key) || given {
			continue
		}
		if slices.Contains(lateNames, key.text) {
			r.addf(key.pos, "drive itself gives ${{ %s }} its value. Choose another name.", key.text)
			continue
		}
		b := &binder{report: r, scope: withLate(scope, lateNames), loading: true}
		if value := b.expandAll(vars.items[i]); value.holds(lateNode) {
			scope = scope.With(key.text, &lateVar{vars.items[i], value, scope, lateNames})
		} else {
			scope = scope.With(key.text, value)
		}
	}
	return scope
}

func withLate(scope Scope, names []string) Scope {
	for _, name := range names {
		scope = scope.With(name, late)
	}
	return scope
}

// combination is one value for each name of a matrix.
type combination map[string]*node

// combinations returns at least one, the first name varying slowest. A name
// given by -var has only that value.
func (r *report) combinations(matrix, vars *node, given Scope, lateNames []string) ([]combination, map[string][]any) {
	all := []combination{{}}
	if len(matrix.keys) == 0 {
		return all, nil
	}
	// Vars that use the matrix fail here; they are read again for each combination.
	trial := &report{}
	b := &binder{report: r, scope: withLate(trial.withVars(given, vars, lateNames), lateNames), loading: true}
	lists := map[string][]any{}
	for i, key := range matrix.keys {
		if !r.checkName(key) {
			continue
		}
		if vars.child(key.text) != nil || slices.Contains(lateNames, key.text) {
			r.addf(key.pos, `%q already has a value, from "vars" or from drive itself. Choose another name.`, key.text)
		}
		values := b.axis(key, matrix.items[i])
		if value, found := given.find(key.text); found {
			values = []*node{value.(*node)}
		}
		if len(all)*len(values) > MaxMatrix {
			r.addf(key.pos, "with %q the matrix has more than %d combinations, which is the limit. Use fewer values, or split the scenario.", key.text, MaxMatrix)
			values, all = values[:1], all[:1]
		}
		var next []combination
		for _, partial := range all {
			for _, value := range values {
				c := maps.Clone(partial)
				c[key.text] = value
				next = append(next, c)
			}
		}
		all = next
		lists[key.text], _ = (&node{kind: listNode, items: values}).json().([]any)
	}
	return all, lists
}

// axis returns the values of one name of the matrix, or one broken value.
func (b *binder) axis(key, written *node) []*node {
	list := b.expandAll(written)
	values := list.items
	if list.kind != listNode {
		values = []*node{list}
	}
	switch {
	case list.holds(lateNode):
		b.addf(list.pos, "the values of a matrix must be known before the scenario runs. Write them out.")
	case list.holds(brokenNode):
		b.addf(list.pos, "the values of %q cannot be worked out. They can use only vars that do not use the matrix.", key.text)
	case list.kind == emptyNode || len(values) == 0:
		b.addf(key.pos, "%q has no values, so the scenario would never run. List at least one, such as [a, b].", key.text)
	case list.kind == plainNode && !list.expanded && strings.Contains(list.text, ","):
		before, at, after := list.pos.split()
		b.addf(list.pos, "without brackets this is one value. If it is meant to be, put it in quotes. For several, write:%s", lineToWrite(before+"["+at+"]"+after))
	default:
		seen := map[string]bool{}
		return slices.DeleteFunc(slices.Clone(values), func(value *node) bool {
			text := value.asText()
			repeated := seen[text]
			if seen[text] = true; repeated {
				b.addf(value.pos, "%q has this value twice. Remove one of the two.", key.text)
			}
			return repeated
		})
	}
	return []*node{{kind: brokenNode}}
}

// variant names the combination as a folder. A value that is not safe as it is,
// or is secret, ends in a hash of itself.
func (c combination) variant(secrets []string) string {
	const longestValue, longestName = 40, 200
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(c)) {
		text := c[name].asText()
		safe := strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-+", r) {
				return r
			}
			return '_'
		}, redact(text, secrets))
		if safe = safe[:byteOffset(safe, longestValue)]; safe != text || strings.HasSuffix(safe, ".") {
			safe += hashSuffix(text)
		}
		parts = append(parts, name+"="+safe)
	}
	variant := strings.Join(parts, ",")
	if len(variant) > longestName {
		return strings.ToValidUTF8(variant[:longestName], "") + hashSuffix(variant)
	}
	return variant
}

func hashSuffix(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("~%x", sum[:4])
}

// separateVariants keeps apart the names that differ only in letter case, which
// are one folder on macOS.
func separateVariants(scenarios []*Scenario) {
	uses := map[string]int{}
	for _, s := range scenarios {
		uses[strings.ToLower(s.Variant)]++
	}
	for _, s := range scenarios {
		if uses[strings.ToLower(s.Variant)] > 1 {
			s.Variant += hashSuffix(s.Variant)
		}
	}
}
