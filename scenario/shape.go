package scenario

import (
	"encoding"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

type shapeKind uint8

const (
	textShape shapeKind = iota
	boolShape
	intShape
	floatShape
	durationShape
	regexpShape
	diskPathShape
	includedShape
	jsonShape
	listShape
	mapShape
	structShape
	stepsShape
)

// shape is what reflection found out about a type, less its pointers.
type shape struct {
	kind        shapeKind
	typ         reflect.Type
	unmarshaler bool      // it reads its own text
	item        *shape    // of a list or map
	options     []*option // of a struct
	short       *option
	posFields   [][]int

	validator func() *jsonschema.Schema
}

// option is one tagged field. Its enum, min and max apply to the items of a list or map.
type option struct {
	name, doc, fallback, min, max string
	enum, binds                   []string
	index                         []int
	shape                         *shape

	short, shortOnly, required, nonempty, defines, locals, apart, prose, literal bool
}

// noRules is the option of a value that is no struct's field.
var noRules = &option{}

func (s *shape) option(name string) *option {
	for _, o := range s.options {
		if o.name == name {
			return o
		}
	}
	return nil
}

// keys returns the options that can be written as keys.
func (s *shape) keys() []string {
	var names []string
	for _, o := range s.options {
		if !o.shortOnly {
			names = append(names, o.name)
		}
	}
	return names
}

// isText reports whether a scalar of this shape is taken as typed.
func (s *shape) isText() bool {
	return slices.Contains([]shapeKind{textShape, durationShape, regexpShape, diskPathShape, includedShape}, s.kind)
}

var shapes = struct {
	sync.Mutex
	byType map[reflect.Type]*shape
}{byType: map[reflect.Type]*shape{}}

// shapeOf panics on a type or tag that it does not support. A nil type has no options.
func shapeOf(typ reflect.Type) *shape {
	if typ == nil {
		typ = reflect.TypeFor[struct{}]()
	}
	shapes.Lock()
	defer shapes.Unlock()
	return buildShape(typ)
}

var specialShapes = map[reflect.Type]shapeKind{
	reflect.TypeFor[time.Duration](): durationShape,
	reflect.TypeFor[regexp.Regexp](): regexpShape,
	reflect.TypeFor[DiskPath]():      diskPathShape,
	reflect.TypeFor[Included]():      includedShape,
	reflect.TypeFor[[]Step]():        stepsShape,
}

func buildShape(typ reflect.Type) *shape {
	for typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	if s := shapes.byType[typ]; s != nil {
		return s
	}
	s := &shape{typ: typ}
	s.validator = sync.OnceValue(s.compile)
	shapes.byType[typ] = s
	if kind, special := specialShapes[typ]; special {
		s.kind = kind
		return s
	}
	s.unmarshaler = reflect.PointerTo(typ).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
	switch kind := typ.Kind(); {
	case kind == reflect.Struct:
		s.collect(typ, nil)
		if len(s.options) > 0 || !s.unmarshaler {
			s.kind = structShape
		}
	case s.unmarshaler || kind == reflect.String:
	case kind == reflect.Bool:
		s.kind = boolShape
	case kind == reflect.Int || kind == reflect.Int64:
		s.kind = intShape
	case kind == reflect.Float64:
		s.kind = floatShape
	case kind == reflect.Interface && typ.NumMethod() == 0:
		s.kind = jsonShape
	case kind == reflect.Slice:
		s.kind, s.item = listShape, buildShape(typ.Elem())
	case kind == reflect.Map && typ.Key().Kind() == reflect.String:
		s.kind, s.item = mapShape, buildShape(typ.Elem())
	default:
		panic(fmt.Sprintf("scenario: an option cannot have the type %s", typ))
	}
	return s
}

// collect adds a struct's fields. Of two with one name, or two short ones, the
// outer or else the first wins.
func (s *shape) collect(typ reflect.Type, outer []int) {
	for field := range typ.Fields() {
		index := slices.Concat(outer, field.Index)
		_, tagged := field.Tag.Lookup("opt")
		switch {
		case tagged:
			o := newOption(field, index)
			if same := s.option(o.name); same != nil && len(same.index) <= len(index) {
				continue
			}
			s.options = append(slices.DeleteFunc(s.options, func(same *option) bool { return same.name == o.name }), o)
		case field.Type == reflect.TypeFor[Pos]():
			s.posFields = append(s.posFields, index)
		case field.Anonymous && field.Type.Kind() == reflect.Struct:
			s.collect(field.Type, index)
		}
	}
	s.short = nil
	for _, o := range s.options {
		if o.short && (s.short == nil || len(o.index) < len(s.short.index)) {
			s.short = o
		}
	}
}

func newOption(field reflect.StructField, index []int) *option {
	list := func(tag string) []string {
		return strings.FieldsFunc(field.Tag.Get(tag), func(r rune) bool { return r == ',' })
	}
	name, flags, _ := strings.Cut(field.Tag.Get("opt"), ",")
	o := &option{
		name: name, doc: field.Tag.Get("doc"), fallback: field.Tag.Get("default"),
		min: field.Tag.Get("min"), max: field.Tag.Get("max"),
		enum: list("enum"), binds: list("binds"), index: index, shape: buildShape(field.Type),
	}
	known := map[string]*bool{
		"short": &o.short, "shortonly": &o.shortOnly, "required": &o.required, "nonempty": &o.nonempty,
		"defines": &o.defines, "locals": &o.locals, "apart": &o.apart, "prose": &o.prose, "literal": &o.literal, "": new(bool),
	}
	for flag := range strings.SplitSeq(flags, ",") {
		if known[flag] == nil {
			panic(fmt.Sprintf("scenario: the option %s has the unknown flag %q", name, flag))
		}
		*known[flag] = true
	}
	o.short = o.short || o.shortOnly
	return o
}
