package live

import (
	"image"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"drive/engine"
	"drive/engine/find"
	"drive/engine/opencode"
	"drive/engine/terminal"
)

// maxItemRows is the height up to which a clickable element is taken for one button or item of a list.
const maxItemRows = 3

func cell(at image.Point) *yaml.Node { return flow("x", number(at.X), "y", number(at.Y)) }

// targetAt names what is at a cell as a step would: by its label, or else by its text. It is nil if there is neither.
func targetAt(t *engine.TUI, screen *terminal.Screen, at image.Point) *yaml.Node {
	nodes, elements := t.Parts()
	labelled := func(label string) []opencode.Node {
		return slices.DeleteFunc(slices.Clone(nodes), func(n opencode.Node) bool { return n.Label != label || n.Box.Empty() })
	}
	// Children come after their parents.
	for _, node := range slices.Backward(nodes) {
		isParent := slices.ContainsFunc(nodes, func(n opencode.Node) bool { return n.Parent == node.ID })
		if at.In(node.Box) && !isParent && steady(node.Label) && len(labelled(node.Label)) == 1 {
			return literal(node.Label)
		}
	}
	places := []image.Rectangle{{at, at.Add(image.Pt(1, 1))}}
	slices.SortFunc(elements, func(a, b opencode.Element) int { return a.Width*a.Height - b.Width*b.Height })
	if i := slices.IndexFunc(elements, func(e opencode.Element) bool { return e.Clickable && at.In(e.Box()) }); i >= 0 && elements[i].Height <= maxItemRows {
		places = append(places, elements[i].Box())
	}
	for _, place := range places {
		for _, p := range phrases(screen) {
			if !p.box.Overlaps(place) || len(labelled(p.text)) > 0 {
				continue
			}
			matches := visible(t, screen, p.text)
			if nth := slices.IndexFunc(matches, func(m find.Match) bool { return m.Box().In(p.box) }); nth >= 0 && len(matches) == 1 {
				return literal(p.text)
			} else if nth >= 0 {
				return flow("text", literal(p.text), "nth", number(nth+1))
			}
		}
	}
	return nil
}

// visible lists the matches that a step's target would count.
func visible(t *engine.TUI, screen *terminal.Screen, text string) []find.Match {
	prompt, typed := t.Prompt(screen)
	return slices.DeleteFunc(find.Text(screen, text), func(m find.Match) bool { return typed && m.Box().Overlaps(prompt) })
}

// landmark is the target of the lowest, or the highest, text above the prompt box that an earlier screen lacked. It may be nil.
// Text that has a number in it, or that was there less often, counts only if the scenario wrote it.
func landmark(t *engine.TUI, earlier, screen *terminal.Screen, highest bool, wrote func(text string) bool) *yaml.Node {
	prompt, _ := t.Prompt(screen)
	candidates := allPhrases(screen)
	if !highest {
		slices.Reverse(candidates)
	}
	for _, p := range candidates {
		text := strings.TrimLeft(p.text, "$⋯ ")
		if !prompt.Empty() && p.box.Min.Y >= prompt.Min.Y || opencode.IsHint(screen.Rows[p.box.Min.Y].String()) || opencode.IsDuration(text) || !steady(digits.ReplaceAllString(text, "")) {
			continue
		}
		switch before, now := len(visible(t, earlier, text)), len(visible(t, screen, text)); {
		case now <= before || (before > 0 || !steady(text)) && !wrote(text):
		case now > 1 && opencode.IsAside(screen.Rows[p.box.Min.Y].String()): // What it repeats may have scrolled away next time.
		case now > 1:
			return flow("text", literal(text), "nth", number(now))
		default:
			return literal(text)
		}
	}
	return nil
}

// phrase is words in one style on one row.
type phrase struct {
	text string
	box  image.Rectangle
}

var (
	// varying is what differs from run to run, or from an instance to a test: times, ids, paths, hidden secrets and the prompt's suggestion.
	varying = regexp.MustCompile(`\d|~/|/tmp|\*\*|<secret>|Ask anything|Run a command`)
	digits  = regexp.MustCompile(`\d`)
	wordy   = regexp.MustCompile(`\pL.*\pL`)
	// ornament is a line, a block or a spinner.
	ornament = regexp.MustCompile(`^[\x{2500}-\x{25FF}\x{2800}-\x{28FF}·]`)
)

func steady(text string) bool { return wordy.MatchString(text) && !varying.MatchString(text) }

// phrases lists the steady ones in reading order.
func phrases(screen *terminal.Screen) []phrase {
	return slices.DeleteFunc(allPhrases(screen), func(p phrase) bool { return !steady(p.text) })
}

func allPhrases(screen *terminal.Screen) (all []phrase) {
	for y, row := range screen.Rows {
		inked := func(x int) bool { return x < len(row) && row[x].Text != " " && !ornament.MatchString(row[x].Text) }
		for x := 0; x < len(row); x++ {
			if !inked(x) {
				continue
			}
			start := x
			goesOn := func(x int) bool { return inked(x) && row[x].Style == row[start].Style }
			for goesOn(x+1) || goesOn(x+2) && row[x+1].Text == " " {
				x++
			}
			all = append(all, phrase{strings.TrimSpace(row[start : x+1].String()), image.Rect(start, y, x+1, y+1)})
		}
	}
	return all
}
