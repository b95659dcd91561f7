package scenario

import (
	"encoding/json"
	"slices"
)

// JSONSchema returns the draft-07 schema of a whole file, for editors. It
// accepts all that Load accepts; Load checks more.
func (l *Loader) JSONSchema() []byte {
	d := newDefinitions()
	d.schemas["expression"] = object{"type": "string", "pattern": `\$\{\{`}
	d.schemas["text"] = object{"type": []string{"string", "number", "boolean", "null"}}
	d.schemas["duration"] = anyOf(object{"type": "string", "pattern": `^[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+$`}, ref("expression"))
	d.schemas["step"] = nil
	d.schemas["step"] = l.stepSchema(d)

	root := d.keysSchema(documentShape(), false)
	root["$schema"], root["title"], root["required"], root["definitions"] = draft7, "drive scenario", []string{"steps"}, d.schemas
	text, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic("scenario: an option's tags are invalid: " + err.Error())
	}
	return append(text, '\n')
}

func anyOf(alternatives ...any) object { return object{"anyOf": alternatives} }

func timeoutSchema() object { return described(ref("duration"), "How long this step may take.") }

// described adds a description. Draft-07 ignores whatever stands beside a $ref.
func described(schema object, description string) object {
	if schema["$ref"] != nil {
		schema = object{"allOf": []any{schema}}
	}
	if description != "" {
		schema["description"] = description
	}
	return schema
}

func (l *Loader) stepSchema(d *definitions) object {
	var forms []any
	verbs := object{"timeout": timeoutSchema()}
	for _, name := range l.names {
		verb := l.verbs[name]
		s := shapeOf(verb.Options)
		alternatives := d.forms(s, true)
		if !slices.ContainsFunc(s.options, func(o *option) bool { return o.required }) {
			forms = append(forms, object{"const": name, "description": verb.Summary})
			alternatives = append(alternatives, object{"type": "null"})
		}
		description := verb.Summary
		if verb.Example != "" {
			description += "\n\n" + verb.Example
		}
		verbs[name] = described(anyOf(alternatives...), description)
	}
	return anyOf(append(forms, object{
		"type": "object", "properties": verbs, "additionalProperties": false, "minProperties": 1,
		"if": object{"required": []string{"timeout"}}, "then": object{"minProperties": 2, "maxProperties": 2}, "else": object{"maxProperties": 1},
	})...)
}

// forms returns the ways to write a struct.
func (d *definitions) forms(s *shape, isStep bool) []any {
	forms := []any{d.keysSchema(s, isStep)}
	switch {
	case s.short != nil:
		forms = append(forms, object{"allOf": []any{d.written(s.short.shape, s.short)}, "not": object{"type": "object"}})
	case s.unmarshaler:
		forms = append(forms, ref("text"))
	default:
		forms = append(forms, ref("expression"))
	}
	return forms
}

func (d *definitions) keysSchema(s *shape, isStep bool) object {
	properties := object{}
	schema := object{"type": "object", "properties": properties, "additionalProperties": false}
	var required []string
	for _, o := range s.options {
		if o.shortOnly {
			continue
		}
		property := described(d.written(o.shape, o), o.doc)
		if o.fallback != "" {
			property["default"] = o.defaultNode().json()
		}
		properties[o.name] = property
		if o.required {
			required = append(required, o.name)
		}
	}
	if required != nil {
		schema["required"] = required
	}
	if isStep {
		properties["timeout"] = timeoutSchema()
	}
	return schema
}

// written returns the schema of a value in every form that a file may give it.
func (d *definitions) written(s *shape, rules *option) object {
	switch {
	case s.kind == jsonShape:
		return object{}
	case s.kind == stepsShape:
		return nonempty(object{"type": "array", "items": ref("step")}, "minItems", rules)
	case s.kind == listShape:
		item := d.written(s.item, rules)
		return anyOf(nonempty(object{"type": "array", "items": item}, "minItems", rules), item)
	case s.kind == mapShape:
		return anyOf(object{"type": "object", "additionalProperties": d.written(s.item, rules)}, ref("expression"))
	case s.kind == structShape:
		return d.refer(s, func() object { return anyOf(d.forms(s, false)...) })
	case s.kind == durationShape:
		return ref("duration")
	case s.isText() && len(rules.enum) == 0:
		return ref("text")
	case s.isText():
		var choices []any
		for _, word := range rules.enum {
			if choices = append(choices, word); resolvePlain(word) != word {
				choices = append(choices, resolvePlain(word))
			}
		}
		return anyOf(object{"enum": choices}, ref("expression"))
	}
	return anyOf(scalarSchema(s, rules), ref("expression"))
}
