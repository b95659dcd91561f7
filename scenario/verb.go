package scenario

import (
	"reflect"
	"slices"
)

// Verb is one kind of step. Its Options struct is the single source for the
// step's decoding, validation, JSON Schema and reference:
//
//	Text string `opt:"text,short,required" doc:"What to wait for."`
//	Nth  *int   `opt:"nth" min:"1" max:"99" doc:"Which match."`
//	In   string `opt:"in" enum:"prompt,screen" default:"screen" doc:"Where."`
//
// After the name, opt takes these flags:
//
//	short      a value that is not a map means this option
//	shortonly  the same, and the option has no key of its own
//	required   it must be given
//	nonempty   neither it nor its items may be empty
//	defines    its text becomes a ${{ name }} for later steps
//	prose      a list that is mostly one text, so [word] is refused as ambiguous
//	literal    a command, into which no ${{ }} may put anything
//	locals     its keys are names inside the step's Included file
//
// On a []Step, binds:"item,index" lists names that exist inside those steps;
// what such steps define ends with them.
//
// A field is a string, bool, int, float64, time.Duration, *regexp.Regexp, any
// (a JSON value), encoding.TextUnmarshaler, [DiskPath], [Included], []Step, or
// a pointer, slice, map or struct of those. A pointer is nil when absent, one
// value stands for a list of one, and embedded structs are flattened. Untagged
// fields of type [Pos] are filled in.
//
// A type's Validate() error is called once all of its value is good and known.
// As in Go, an outer Validate hides an embedded one. See [At].
type Verb struct {
	Name, Summary, Example string
	Options                reflect.Type
}

// OptionDoc describes an option for a reference page.
type OptionDoc struct {
	Name      string
	Kind      string // in plain words, such as "a whole number from 1 to 99"
	Doc       string
	Default   string
	Required  bool
	Short     bool        // a value that is not a map means this option
	ShortOnly bool        // it has no key of its own
	Options   []OptionDoc // of a struct, or of the structs in a list or map
}

// Reference describes the verb's options, less the timeout that every step takes.
func (v Verb) Reference() []OptionDoc { return reference(shapeOf(v.Options), nil) }

// HeaderReference describes the keys of a file.
func HeaderReference() []OptionDoc {
	docs := reference(documentShape(), nil)
	docs[slices.IndexFunc(docs, func(d OptionDoc) bool { return d.Name == "steps" })].Required = true
	return docs
}

func reference(s *shape, outer []*shape) []OptionDoc {
	for s.item != nil {
		s = s.item
	}
	if slices.Contains(outer, s) {
		return nil
	}
	var docs []OptionDoc
	for _, o := range s.options {
		docs = append(docs, OptionDoc{
			Name: o.name, Kind: o.shape.inWords(o), Doc: o.doc, Default: o.fallback,
			Required: o.required, Short: o == s.short, ShortOnly: o.shortOnly,
			Options: reference(o.shape, append(outer, s)),
		})
	}
	return docs
}

var kindWords = map[shapeKind]string{
	textShape:     "text",
	boolShape:     "true or false",
	intShape:      "a whole number",
	floatShape:    "a number",
	durationShape: "a length of time such as 2s",
	regexpShape:   "a regular expression",
	diskPathShape: "the path of a file or folder",
	includedShape: "the path of a file of steps",
	jsonShape:     "any value",
	stepsShape:    "a list of steps",
}

// inWords names what can be written for the shape.
func (s *shape) inWords(rules *option) string {
	switch {
	case s.typ == reflect.TypeFor[Viewport]():
		return "a size such as 100x30"
	case s.typ == reflect.TypeFor[LocalPath]():
		return "a path such as src/app.ts"
	case s.kind == listShape && s.item.kind == jsonShape:
		return "a list"
	case s.kind == listShape:
		return s.item.inWords(rules) + ", or a list of these"
	case s.kind == mapShape && s.item.kind == jsonShape:
		return `"name: value" pairs`
	case s.kind == mapShape:
		return `"name: value" pairs (each value: ` + s.item.inWords(rules) + ")"
	case s.kind == structShape && len(s.keys()) == 0 && s.short != nil:
		return s.short.shape.inWords(s.short)
	case s.kind == structShape && s.short != nil:
		return s.short.shape.inWords(s.short) + " or options"
	case s.kind == structShape:
		return "options (" + listing(s.keys(), "and") + ")"
	case len(rules.enum) > 0:
		return listing(rules.enum, "or")
	case s.kind != intShape && s.kind != floatShape:
	case rules.min != "" && rules.max != "":
		return kindWords[s.kind] + " from " + rules.min + " to " + rules.max
	case rules.min != "":
		return kindWords[s.kind] + " from " + rules.min + " up"
	case rules.max != "":
		return kindWords[s.kind] + " up to " + rules.max
	}
	return kindWords[s.kind]
}
