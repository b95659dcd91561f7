package scenario

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

type object = map[string]any

// definitions names the structs of one schema, so that each is written once.
type definitions struct {
	schemas object
	names   map[*shape]string
}

func newDefinitions() *definitions { return &definitions{object{}, map[*shape]string{}} }

func (d *definitions) refer(s *shape, define func() object) object {
	name, defined := d.names[s]
	if !defined {
		name = s.typ.Name()
		if _, taken := d.schemas[name]; taken || !validName.MatchString(name) {
			name = "options" + strconv.Itoa(len(d.names))
		}
		d.names[s], d.schemas[name] = name, nil
		d.schemas[name] = define()
	}
	return ref(name)
}

func ref(name string) object { return object{"$ref": "#/definitions/" + name} }

// compile builds the schema that validates a value's instance.
func (s *shape) compile() *jsonschema.Schema {
	d := newDefinitions()
	text, err := json.Marshal(object{"$schema": draft7, "allOf": []any{d.strict(s, noRules)}, "definitions": d.schemas})
	if err != nil {
		panic(fmt.Sprintf("scenario: the tags of %s are invalid: %v", s.typ, err))
	}
	return jsonschema.MustCompileString("drive:///options.json", string(text))
}

const draft7 = "http://json-schema.org/draft-07/schema#"

// strict returns the schema of a value in long form. It has no alternatives, so
// each failure names the one thing that is wrong.
func (d *definitions) strict(s *shape, rules *option) object {
	switch s.kind {
	case jsonShape:
		return object{}
	case stepsShape:
		return nonempty(object{"type": "array"}, "minItems", rules)
	case listShape:
		return nonempty(object{"type": "array", "items": d.strict(s.item, rules)}, "minItems", rules)
	case mapShape:
		return nonempty(object{"type": "object", "additionalProperties": d.strict(s.item, rules)}, "minProperties", rules)
	case structShape:
		return d.refer(s, func() object {
			properties, required := object{}, []string{}
			for _, o := range s.options {
				properties[o.name] = d.strict(o.shape, o)
				if o.required {
					required = append(required, o.name)
				}
			}
			return object{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
		})
	}
	return scalarSchema(s, rules)
}

func nonempty(schema object, keyword string, rules *option) object {
	if rules.nonempty {
		schema[keyword] = 1
	}
	return schema
}

func scalarSchema(s *shape, rules *option) object {
	if s.kind == boolShape {
		return object{"type": "boolean"}
	}
	if s.isText() {
		if len(rules.enum) > 0 {
			return object{"enum": rules.enum}
		}
		return nonempty(object{"type": "string"}, "minLength", rules)
	}
	schema := object{"type": "number"}
	if s.kind == intShape {
		schema["type"] = "integer"
	}
	if rules.min != "" {
		schema["minimum"] = json.Number(rules.min)
	}
	if rules.max != "" {
		schema["maximum"] = json.Number(rules.max)
	}
	if len(rules.enum) > 0 {
		numbers := make([]json.Number, len(rules.enum))
		for i, text := range rules.enum {
			numbers[i] = json.Number(text)
		}
		schema["enum"] = numbers
	}
	return schema
}
