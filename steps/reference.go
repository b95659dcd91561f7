package steps

import (
	"cmp"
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
	var names []string
	for _, step := range All() {
		if names = append(names, step.Name); step.Name != name {
			continue
		}
		fmt.Fprintf(&text, "%s: %s%s\n\nExample:\n%s\n\nOptions:\n", name, step.Summary, restriction(step), listItem(step.Example, "  "))
		writeOptions(&text, append(step.Verb().Reference(), scenario.OptionDoc{Name: "timeout", Kind: "a duration", Doc: "How long this step may take."}), "  ")
		return text.String(), nil
	}
	return "", fmt.Errorf(`there is no step called %q.%s To list them all, run "drive steps".`, name, scenario.Suggest(name, names))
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
	if n := len(option.Options); n > 1 && slices.ContainsFunc(siblings, func(s scenario.OptionDoc) bool { return reflect.DeepEqual(s, option.Options[n-1]) }) {
		return nil
	}
	return option.Options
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

// Reference is the whole language as a Markdown page.
func Reference() string {
	page := &referencePage{tables: map[string]string{}}
	page.WriteString("# Reference\n\n<!-- Generated from the step table by `make generate`. -->\n\n" +
		"`drive steps VERB` prints one entry. An option marked *the short form* can be given alone: `waitFor: Hi` is\n" +
		"`waitFor: {text: Hi}`. Every step also takes `timeout`. Where a list is allowed, so is one item by itself.\n\n## The header\n\n")
	page.table("The header", scenario.HeaderReference())
	for _, family := range Families() {
		fmt.Fprintf(page, "## %s\n\n", family.Name)
		for _, step := range family.Steps {
			fmt.Fprintf(page, "### %s\n\n%s%s\n\n```yaml\n%s\n```\n\n", step.Name, step.Summary, restriction(step), listItem(step.Example, ""))
			page.table(step.Name, step.Verb().Reference())
		}
	}
	return strings.TrimSuffix(page.String(), "\n")
}

type referencePage struct {
	strings.Builder
	// tables has, for each row written, the step that had it first.
	tables map[string]string
}

// table leaves out a long run of rows that an earlier step has, such as a target's.
func (p *referencePage) table(owner string, options []scenario.OptionDoc) {
	const longRun = 10
	all, shared := tableRows(options, ""), map[string]int{}
	for _, row := range all {
		shared[p.tables[row]]++
	}
	var rows []string
	model := ""
	for _, row := range all {
		if first := p.tables[row]; first != "" && shared[first] >= longRun {
			model = first
			continue
		}
		rows = append(rows, row)
		p.tables[row] = cmp.Or(p.tables[row], owner)
	}
	if model != "" {
		fmt.Fprintf(p, "It takes the options of [%s](#%s).\n\n", model, strings.ToLower(model))
	}
	if len(rows) > 0 {
		fmt.Fprintf(p, "| Option | Value | Meaning |\n|---|---|---|\n%s\n\n", strings.Join(rows, "\n"))
	}
}

var cellEscaper = strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`)

func tableRows(options []scenario.OptionDoc, prefix string) []string {
	var rows []string
	for _, option := range options {
		name := "`" + prefix + option.Name + "`"
		if option.ShortOnly {
			name = strings.TrimSpace(strings.TrimSuffix(prefix, ".") + " (alone)")
		}
		rows = append(rows, fmt.Sprintf("| %s | %s | %s |", name, cellEscaper.Replace(optionKind(option)), cellEscaper.Replace(option.Doc)))
		rows = append(rows, tableRows(ownOptions(option, options), prefix+option.Name+".")...)
	}
	return rows
}
