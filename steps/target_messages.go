package steps

import (
	"fmt"
	"strings"

	"drive/engine"
	"drive/engine/find"
	"drive/engine/terminal"
)

// describe names the target in a message.
func (t target) describe(b *engine.Branch) string {
	var words []string
	if t.used() {
		words = append(words, t.String())
	}
	if t.Text != "" {
		words = append(words, b.Quote(t.Text))
	}
	if t.Regex != nil {
		words = append(words, "text that fits "+t.Regex.String())
	}
	return strings.Join(words, " with ")
}

func (s semantics) String() string {
	var words []string
	for _, name := range [][2]string{{"role", s.Role}, {"label", s.Label}, {"id", s.ID}} {
		if name[1] != "" {
			words = append(words, name[0]+": "+name[1])
		}
	}
	for i, state := range []*bool{s.Selected, s.Focused, s.Disabled, s.Expanded} {
		if state != nil {
			words = append(words, fmt.Sprintf("%s: %t", []string{"selected", "focused", "disabled", "expanded"}[i], *state))
		}
	}
	return "{" + strings.Join(words, ", ") + "}"
}

// whyMissing says that the target is not there, and what comes closest.
func (t target) whyMissing(b *engine.Branch, s sight) string {
	name := t.describe(b)
	if n := len(t.all(s)); n > 0 {
		return fmt.Sprintf("%s is on the screen %s, not %s.", name, times(n), times(max(t.Count, t.Nth)))
	}
	missing := name + " is not on the screen."
	if t.used() {
		return missing + lastMisuse(b) + listNodes(s)
	}
	prompt, typed := s.tui.Prompt(s.screen)
	words := t.words(s.screen)
	if len(words) == 0 {
		if nearest := find.Nearest(b.Public(s.screen), t.Text); nearest != "" {
			missing += "\nThe nearest text is " + b.Quote(nearest) + "."
		}
		if typed && t.In == "" {
			missing += "\n" + `The text in the prompt box has not been sent. "submit" types and sends; "type" only types. If the text ends in an @name, Enter only picks from the list of files: add "press: enter".`
		}
		return missing + lastMisuse(b)
	}
	first := words[0]
	switch inPrompt := first.Box().Overlaps(prompt); {
	case inPrompt && typed && t.In == "":
		return name + ` is only in the prompt box, not yet sent. To look there, add "in: prompt".`
	case !inPrompt && t.In != "":
		return name + " is on the screen, but not in the prompt box."
	case !t.styled(s.screen, first):
		style := s.screen.Rows[first[0].Y][first[0].X].Style
		fg, bg := s.screen.Theme.Colors(style)
		return fmt.Sprintf(`%s is on the screen in another style. It starts with color: "%s", background: "%s", bold: %t.`, name, hexColor(fg), hexColor(bg), style.Attrs&terminal.Bold != 0)
	}
	return fmt.Sprintf("%s is outside the region, at x: %d, y: %d.", name, first[0].X, first[0].Y)
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return fmt.Sprintf("%d times", n)
}

func listNodes(s sight) string {
	if len(s.nodes) == 0 {
		return "\nOpenCode describes nothing on this screen by role or label. Name the target by its text instead."
	}
	var list strings.Builder
	list.WriteString("\nOpenCode describes these:")
	set := func(state bool) *bool {
		if state {
			return &state
		}
		return nil
	}
	for _, n := range s.nodes {
		list.WriteString("\n  " + semantics{n.Role, n.Label, n.ID, set(n.Selected), set(n.Focused), set(n.Disabled), set(n.Expanded)}.String())
	}
	return list.String()
}

// listMatches shows the row of each match.
func listMatches(b *engine.Branch, screen *terminal.Screen, matches []find.Match) string {
	const most = 10
	var list strings.Builder
	rows := b.Public(screen).Rows
	for i, m := range matches[:min(len(matches), most)] {
		fmt.Fprintf(&list, "\n  %d. at x: %d, y: %d, in %s", i+1, m[0].X, m[0].Y, b.Quote(strings.Join(strings.Fields(rows[m[0].Y].String()), " ")))
	}
	return list.String()
}
