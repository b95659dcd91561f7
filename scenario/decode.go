package scenario

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"regexp/syntax"
	"strings"
	"time"
)

// decode stores a validated value in target. It reports whether all of it was
// good and known, which is when a struct's Validate is called.
func (b *binder) decode(v *value, target reflect.Value) bool {
	if v.rules.apart {
		return true
	}
	if v.node.unknown() || b.stopped() || v.failed && len(v.items) == 0 && len(v.strays) == 0 {
		return false
	}
	target = allocated(target)
	switch v.shape.kind {
	case structShape:
		return b.decodeStruct(v, target)
	case listShape:
		target.Set(reflect.MakeSlice(target.Type(), len(v.items), len(v.items)))
		whole := true
		for i, item := range v.items {
			whole = b.decode(item, target.Index(i)) && whole
		}
		return whole
	case mapShape:
		return b.decodeMap(v, target)
	case jsonShape:
		if value := v.node.json(); value != nil {
			target.Set(reflect.ValueOf(value))
		}
		return !v.node.holds(lateNode) && !v.node.holds(brokenNode)
	case stepsShape:
		target.Set(reflect.ValueOf(b.nested[v.written].Steps))
		return len(b.nested[v.written].Steps) == len(v.node.items)
	case includedShape:
		target.Set(reflect.ValueOf(b.nested[v.written]))
		return b.nested[v.written].Path != ""
	}
	err := decodeScalar(v, target)
	b.place(v, err)
	return err == nil && b.check(v, target)
}

// allocated follows pointers, and makes what they point at.
func allocated(target reflect.Value) reflect.Value {
	for target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	return target
}

func (b *binder) decodeMap(v *value, target reflect.Value) bool {
	target.Set(reflect.MakeMap(target.Type()))
	whole := true
	for _, item := range v.items {
		key, element := reflect.New(target.Type().Key()).Elem(), reflect.New(target.Type().Elem()).Elem()
		whole = b.decode(item, element) && whole
		if item.node.unknown() {
			continue
		}
		if err := setText(key, item.name); err != nil {
			b.addf(item.key, "%s", sentence(err))
			whole = false
		} else if target.MapIndex(key).IsValid() {
			b.addf(item.key, "%q is another way to write %q, which is already given. Remove one of the two.", item.name, key.String())
			whole = false
		} else {
			target.SetMapIndex(key, element)
		}
	}
	return whole
}

func (b *binder) decodeStruct(v *value, target reflect.Value) bool {
	setDefaults(v.shape, target, v)
	for _, index := range v.shape.posFields {
		target.FieldByIndex(index).Set(reflect.ValueOf(v.node.pos))
	}
	whole := !v.failed
	if v.readsOwnText() {
		err := setText(target, v.node.text)
		b.place(v, err)
		whole = err == nil
	}
	for _, item := range v.items {
		whole = b.decode(item, target.FieldByIndex(item.rules.index)) && whole
	}
	return whole && b.check(v, target)
}

// setDefaults fills the options that v does not give. Pointers stay nil.
func setDefaults(s *shape, target reflect.Value, v *value) {
	for _, o := range s.options {
		field := target.FieldByIndex(o.index)
		switch {
		case field.Kind() == reflect.Pointer || v.field(o.name) != nil:
		case o.fallback != "":
			b := newBinder(Scope{})
			if !b.decode(b.fit(o.defaultNode(), o.shape, o, o.name, Pos{}), field) {
				panic(fmt.Sprintf("scenario: the default of %s is invalid: %v", o.name, b.err()))
			}
		case o.shape.kind == structShape:
			setDefaults(o.shape, field, &value{})
		}
	}
}

func (o *option) defaultNode() *node {
	if o.shape.kind != listShape {
		return &node{kind: plainNode, text: o.fallback, expanded: true}
	}
	list := &node{kind: listNode}
	for text := range strings.SplitSeq(o.fallback, ",") {
		list.items = append(list.items, &node{kind: plainNode, text: text, expanded: true})
	}
	return list
}

// check calls target's Validate or, where it has none, those of its embedded structs.
func (b *binder) check(v *value, target reflect.Value) bool {
	if !target.CanInterface() {
		return true
	}
	if validator, ok := reflect.TypeAssert[interface{ Validate() error }](target.Addr()); ok {
		err := validator.Validate()
		b.place(v, err)
		return err == nil
	}
	good := true
	if target.Kind() == reflect.Struct {
		for field, inner := range target.Fields() {
			if field.Anonymous && inner.Kind() == reflect.Struct {
				good = b.check(v, inner) && good
			}
		}
	}
	return good
}

// place reports an error about v at the position that the error asks for.
func (b *binder) place(v *value, err error) { b.placeAt(v, v.node.pos, err) }

func (b *binder) placeAt(v *value, pos Pos, err error) {
	switch err := err.(type) { //nolint:errorlint // a wrapped error has its wrapper's words
	case nil:
	case *Problem:
		if err.Pos.File == "" {
			err = &Problem{pos, err.Message}
		}
		b.add(err)
	case *keyError:
		if field := v.field(err.key); field != nil {
			v, pos = field, field.key
		}
		b.placeAt(v, pos, err.err)
	case interface{ Unwrap() []error }:
		for _, one := range err.Unwrap() {
			b.placeAt(v, pos, one)
		}
	default:
		b.addf(pos, "%s", sentence(err))
	}
}

func setText(target reflect.Value, text string) error {
	if unmarshaler, ok := reflect.TypeAssert[encoding.TextUnmarshaler](target.Addr()); ok {
		return unmarshaler.UnmarshalText([]byte(text))
	}
	target.SetString(text)
	return nil
}

func decodeScalar(v *value, target reflect.Value) error {
	text := v.node.asText()
	switch v.shape.kind {
	case boolShape:
		target.SetBool(v.instance() == true)
	case intShape, floatShape:
		const largestExact = 1 << 53
		number, err := v.number().Float64()
		if err != nil || math.Abs(number) >= largestExact {
			return fmt.Errorf("%s is too large a number. Use a smaller one", shorten(text, 60))
		}
		target.Set(reflect.ValueOf(number).Convert(target.Type()))
	case durationShape:
		duration, err := parseDuration(text, v.rules)
		target.SetInt(int64(duration))
		return err
	case regexpShape:
		return decodeRegexp(text, target)
	case diskPathShape:
		path, err := filepath.Abs(beside(v.node.pos.File, text))
		if err == nil {
			_, err = os.Stat(path)
		}
		if err != nil || text == "" {
			return fmt.Errorf("there is no file or folder %q. Write its path starting from the folder of this file", text)
		}
		target.SetString(path)
	default:
		return setText(target, text)
	}
	return nil
}

// beside resolves a path against the file that names it.
func beside(file, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}

func parseDuration(text string, rules *option) (time.Duration, error) {
	if decimalNumber.MatchString(text) && !strings.HasPrefix(text, "-") {
		return 0, fmt.Errorf("%s needs a unit. Write %[1]ss for seconds or %[1]sms for milliseconds", text)
	}
	duration, err := time.ParseDuration(text)
	if err != nil {
		return 0, fmt.Errorf("%q is not a length of time. Write a number and its unit with no space, such as 500ms, 2s or 1m", shorten(text, 60))
	}
	if duration < 0 {
		return 0, errors.New("a length of time cannot be negative. Remove the minus sign")
	}
	if least, err := time.ParseDuration(rules.min); err == nil && duration < least {
		return 0, fmt.Errorf("%s is too short. Use at least %s", text, rules.min)
	}
	if most, err := time.ParseDuration(rules.max); err == nil && duration > most {
		return 0, fmt.Errorf("%s is too long. Use at most %s", text, rules.max)
	}
	return duration, nil
}

func decodeRegexp(text string, target reflect.Value) error {
	if text == "" {
		return errors.New("an empty regular expression matches everywhere. Write what to look for")
	}
	if strings.Contains(text, "\b") {
		return errors.New(`inside double quotes, \b is the backspace character. Put the regular expression in single quotes`)
	}
	compiled, err := regexp.Compile(text)
	if invalid, ok := errors.AsType[*syntax.Error](err); ok {
		if strings.HasPrefix(invalid.Expr, "(?=") || strings.HasPrefix(invalid.Expr, "(?!") || strings.HasPrefix(invalid.Expr, "(?<") {
			return errors.New("a regular expression cannot look ahead or behind here. Match the text itself instead")
		}
		return fmt.Errorf(`this is not a valid regular expression: %s in %q. To match one of ( ) [ ] * + ? \ itself, put a backslash before it`, invalid.Code, shorten(invalid.Expr, 60))
	}
	if err == nil {
		target.Set(reflect.ValueOf(compiled).Elem())
	}
	return err
}
