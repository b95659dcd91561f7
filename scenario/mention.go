package scenario

import (
	"maps"
	"regexp"
	"slices"
)

// mention finds a name in ${{ }}, and in {{ }} or ${ }, which other tools take.
var mention = regexp.MustCompile(`(\$\{\{|\{\{|\$\{)\s*(` + namePattern + `)[^{}]*\}\}?`)

// checkMentions refuses a value that the file names only in the wrong brackets, where they would stay as text.
func (r *report) checkMentions(root *node, values ...*node) {
	unused := map[string]*Problem{}
	for _, pairs := range values {
		for _, key := range pairs.keys {
			unused[key.text] = nil
		}
	}
	seen := map[Pos]bool{}
	var walk func(n *node)
	walk = func(n *node) {
		if seen[n.pos] && n.isScalar() { // An alias can repeat a long text.
			return
		}
		seen[n.pos] = n.isScalar()
		for _, m := range mention.FindAllStringSubmatch(n.text, -1) {
			if first, is := unused[m[2]]; is && m[1] == "${{" {
				delete(unused, m[2])
			} else if is && first == nil {
				unused[m[2]] = within(n.pos, m[0]).Problemf("this would stay as it is, and nothing uses the value of %q. Write ${{ %[1]s }}", m[2])
			}
		}
		for _, inner := range slices.Concat(n.keys, n.items) {
			walk(inner)
		}
	}
	if len(unused) > 0 {
		walk(root)
	}
	for _, name := range slices.Sorted(maps.Keys(unused)) {
		if unused[name] != nil {
			r.add(unused[name])
		}
	}
}
