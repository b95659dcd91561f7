package steps

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"drive/engine"
	"drive/scenario"
)

// Overview lists every step on one line, by family.
func Overview() string {
	var text strings.Builder
	for _, family := range Families() {
		fmt.Fprintf(&text, "%s\n", family.Name)
		for _, step := range family.Steps {
			first, _, _ := strings.Cut(step.Summary, ". ")
			fmt.Fprintf(&text, "  %-15s %s.\n", step.Name, strings.TrimSuffix(first, "."))
		}
		text.WriteString("\n")
	}
	return text.String()
}

// Help describes one step in plain text, or the top of a file for the name "header".
func Help(name string) (string, error) {
	var text strings.Builder
	if name == "header" {
		text.WriteString("The keys at the top of a scenario:\n")
		writeOptions(&text, scenario.HeaderReference(), "  ")
		return text.String(), nil
	}
	var verbs []scenario.Verb
	for _, step := range All() {
		if verbs = append(verbs, step.Verb()); step.Name != name {
			continue
		}
		fmt.Fprintf(&text, "%s: %s%s\n\nExample:\n%s\n\nOptions:\n", name, step.Summary, restriction(step), listItem(step.Example, "  "))
		writeOptions(&text, append(step.Verb().Reference(), scenario.OptionDoc{Name: "timeout", Kind: "a duration", Doc: "How long this step may take."}), "  ")
		return text.String(), nil
	}
	return "", fmt.Errorf(`there is no step called %q.%s`, name, scenario.NewLoader(verbs).StepAdvice(name))
}

func restriction(step engine.Step) string {
	if step.Traits.Has(engine.UsesV2) {
		return " It needs OpenCode 2."
	}
	return ""
}

func listItem(example, indent string) string {
	return indent + "- " + strings.ReplaceAll(example, "\n", "\n"+indent+"  ")
}

func writeOptions(text *strings.Builder, options []scenario.OptionDoc, indent string) {
	for _, option := range options {
		fmt.Fprintf(text, "%s%s (%s)\n%s    %s\n", indent, optionName(option), optionKind(option), indent, option.Doc)
		writeOptions(text, ownOptions(option, options), indent+"    ")
	}
}

// ownOptions are an option's inner ones, unless they all stand beside it too, as a part's keys do.
func ownOptions(option scenario.OptionDoc, siblings []scenario.OptionDoc) []scenario.OptionDoc {
	if hasAll(siblings, partOptions()) && hasAll(option.Options, partOptions()) {
		return nil
	}
	return option.Options
}

func partOptions() []scenario.OptionDoc { return optionsOf[partKeys]() }

func optionsOf[O any]() []scenario.OptionDoc {
	return scenario.Verb{Options: reflect.TypeFor[O]()}.Reference()
}

func has(options []scenario.OptionDoc, option scenario.OptionDoc) bool {
	return slices.ContainsFunc(options, func(o scenario.OptionDoc) bool { return reflect.DeepEqual(o, option) })
}

func hasAll(options, wanted []scenario.OptionDoc) bool {
	return !slices.ContainsFunc(wanted, func(o scenario.OptionDoc) bool { return !has(options, o) })
}

func optionName(option scenario.OptionDoc) string {
	if option.ShortOnly {
		return "the value alone"
	}
	return option.Name
}

func optionKind(option scenario.OptionDoc) string {
	kind := option.Kind
	if option.Required {
		kind += "; required"
	}
	if option.Default != "" {
		kind += "; default " + option.Default
	}
	if option.Short && !option.ShortOnly {
		kind += "; the short form"
	}
	return kind
}
