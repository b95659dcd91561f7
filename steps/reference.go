package steps

import (
	"fmt"
	"slices"
	"strings"

	"drive/scenario"
)

// group is options that several steps share, and that the reference lists once.
type group struct {
	name, intro string
	options     []scenario.OptionDoc
}

func groups() []group {
	return []group{
		{"target", "Something on the screen: text alone, or these options.", optionsOf[target]()},
		{"region", "A rectangle of cells.", optionsOf[region]()},
		{"part", "One piece of a reply: text alone, or one of these. `chunkSize`, `delay`, `holdAfter` and `cutAfter` go beside another.", partOptions()},
		{"condition", "Which requests are meant: text alone, or these options, all of which must fit.", optionsOf[when]()},
		{"tool", "A built-in tool's name alone, or these options.", optionsOf[scenario.Tool]()},
	}
}

func (g group) link() string { return fmt.Sprintf("[%s](#a-%[1]s)", g.name) }

// Reference is the whole language as a Markdown page.
func Reference() string {
	page := &referencePage{groups: groups()}
	page.WriteString("# Reference\n\n<!-- Generated from the step table by `make generate`. -->\n\n" +
		"`drive steps VERB` prints one entry. An option marked *the short form* can be given alone: `waitFor: Hi` is\n" +
		"`waitFor: {text: Hi}`. Every step also takes `timeout`. Where a list is allowed, so is one item by itself.\n\n")
	page.contents()
	page.WriteString("## The header\n\n")
	page.table(scenario.HeaderReference())
	for _, family := range Families() {
		fmt.Fprintf(page, "## %s\n\n", family.Name)
		for _, step := range family.Steps {
			fmt.Fprintf(page, "### %s\n\n%s%s\n\n```yaml\n%s\n```\n\n", step.Name, step.Summary, restriction(step), listItem(step.Example, ""))
			page.table(page.withoutGroups(step.Verb().Reference()))
		}
	}
	page.WriteString("## Shared options\n\n")
	for _, g := range page.groups {
		fmt.Fprintf(page, "### A %s\n\n%s\n\n", g.name, g.intro)
		page.table(g.options)
	}
	return strings.TrimSuffix(page.String(), "\n")
}

type referencePage struct {
	strings.Builder
	groups []group
}

func (p *referencePage) contents() {
	p.WriteString("| About | Steps |\n|---|---|\n")
	for _, family := range Families() {
		var links []string
		for _, step := range family.Steps {
			links = append(links, fmt.Sprintf("[%s](#%s)", step.Name, strings.ToLower(step.Name)))
		}
		fmt.Fprintf(p, "| %s | %s |\n", family.Name, strings.Join(links, ", "))
	}
	p.WriteString("\n")
}

// withoutGroups names the groups whose options a step takes, and returns its other ones.
func (p *referencePage) withoutGroups(options []scenario.OptionDoc) []scenario.OptionDoc {
	for _, g := range p.groups {
		if hasAll(options, g.options) {
			fmt.Fprintf(p, "It takes the options of a %s.\n\n", g.link())
			options = slices.DeleteFunc(options, func(o scenario.OptionDoc) bool { return has(g.options, o) })
		}
	}
	return options
}

func (p *referencePage) table(options []scenario.OptionDoc) {
	if len(options) > 0 {
		fmt.Fprintf(p, "| Option | Value | Meaning |\n|---|---|---|\n%s\n\n", strings.Join(p.rows(options, ""), "\n"))
	}
}

var cellEscaper = strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`)

func (p *referencePage) rows(options []scenario.OptionDoc, prefix string) []string {
	var rows []string
	for _, option := range options {
		name, meaning, inner := "`"+prefix+option.Name+"`", cellEscaper.Replace(option.Doc), option.Options
		if option.ShortOnly && prefix != "" {
			continue // The row above has its kind.
		} else if option.ShortOnly {
			name = optionName(option)
		}
		if i := slices.IndexFunc(p.groups, func(g group) bool { return hasAll(inner, g.options) }); i >= 0 {
			meaning, inner = meaning+" See "+p.groups[i].link()+".", nil
		}
		rows = append(rows, fmt.Sprintf("| %s | %s | %s |", name, cellEscaper.Replace(optionKind(option)), meaning))
		rows = append(rows, p.rows(inner, prefix+option.Name+".")...)
	}
	return rows
}
