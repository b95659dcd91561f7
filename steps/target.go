package steps

import (
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"image/color"
	"regexp"
	"slices"
	"strings"

	"drive/engine"
	"drive/engine/find"
	"drive/engine/opencode"
	"drive/engine/terminal"
	"drive/scenario"
)

// target is something on the screen.
type target struct {
	Text  string         `opt:"text,short,nonempty" doc:"Text to find. It may wrap over lines."`
	Regex *regexp.Regexp `opt:"regex" doc:"A pattern to find."`
	semantics
	Color      *hexColor `opt:"color" doc:"The colour of the text, as in \"#ff8800\"."`
	Background *hexColor `opt:"background" doc:"The colour behind the text."`
	Bold       *bool     `opt:"bold" doc:"Whether the text is bold."`
	In         string    `opt:"in" enum:"prompt" doc:"Looks only in the prompt box. Without it, what is typed there does not count."`
	Region     *region   `opt:"region" doc:"Looks only in this part of the screen."`
	Count      int       `opt:"count" min:"1" doc:"There must be exactly so many. Not for waitForGone or expectAbsent."`
	Nth        int       `opt:"nth" min:"1" doc:"Which one, counting from 1 at the top."`
}

// semantics choose among the nodes of OpenCode 2's semantic tree.
type semantics struct {
	Role     string `opt:"role,nonempty" doc:"OpenCode 2: what it is, such as dialog, option, button or textbox."`
	Label    string `opt:"label,nonempty" doc:"OpenCode 2: its whole label."`
	ID       string `opt:"id,nonempty" doc:"OpenCode 2: its id."`
	Selected *bool  `opt:"selected" doc:"OpenCode 2: whether it is selected."`
	Focused  *bool  `opt:"focused" doc:"OpenCode 2: whether it has the focus."`
	Disabled *bool  `opt:"disabled" doc:"OpenCode 2: whether it is disabled."`
	Expanded *bool  `opt:"expanded" doc:"OpenCode 2: whether it is expanded."`
}

func (s semantics) used() bool { return s != semantics{} }

func (s semantics) fits(n opencode.Node) bool {
	is := func(want *bool, got bool) bool { return want == nil || *want == got }
	named := func(want, got string) bool { return want == "" || want == got }
	return named(s.Role, n.Role) && named(s.Label, n.Label) && named(s.ID, n.ID) &&
		is(s.Selected, n.Selected) && is(s.Focused, n.Focused) && is(s.Disabled, n.Disabled) && is(s.Expanded, n.Expanded)
}

type region struct {
	X      int `opt:"x" min:"0" doc:"The first column, counting from 0."`
	Y      int `opt:"y" min:"0" doc:"The first row, counting from 0."`
	Width  int `opt:"width,required" min:"1" doc:"How many columns."`
	Height int `opt:"height,required" min:"1" doc:"How many rows."`
}

func (r region) box() image.Rectangle { return image.Rect(r.X, r.Y, r.X+r.Width, r.Y+r.Height) }

type hexColor color.RGBA

func (c *hexColor) UnmarshalText(text []byte) error {
	digits, marked := strings.CutPrefix(string(text), "#")
	rgb, err := hex.DecodeString(digits)
	if !marked || err != nil || len(rgb) != 3 {
		return fmt.Errorf(`%q is not a colour. Write # and six digits, in quotes, as in "#ff8800"`, text)
	}
	*c = hexColor{rgb[0], rgb[1], rgb[2], 0xff}
	return nil
}

func (c hexColor) String() string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func (t target) hasWords() bool { return t.Text != "" || t.Regex != nil }

func (t target) Validate() error {
	switch {
	case !t.hasWords() && !t.used():
		return errors.New("this needs something to look for: text, a regex, or a role, label or id")
	case t.Text != "" && t.Regex != nil:
		return errors.New("give text or a regex, not both")
	case t.Text != "" && strings.TrimSpace(t.Text) == "":
		return errors.New("the text is only spaces, which cannot be seen. Give some words")
	case t.Count > 0 && t.Nth > t.Count:
		return errors.New("nth is more than count, so nothing can fit. Change one of them")
	}
	return nil
}

// validateUnwanted is Validate for a target that must not be there.
func (t target) validateUnwanted() error {
	if t.Count > 0 {
		return scenario.At("count", errors.New(`with "count", any other number of them would pass. Remove it or, to check how many there are, use "waitFor"`))
	}
	return t.Validate()
}

func (t target) Plan(s *engine.Survey) {
	if t.used() {
		s.Add(engine.UsesSemantics)
	} else if t.In != "" {
		s.Add(engine.UsesServer)
	}
}

// sight is one look at a TUI.
type sight struct {
	tui    *engine.TUI
	screen *terminal.Screen
	nodes  []opencode.Node
}

// look reads what the target needs. It fails where the target could not possibly be found.
func (t target) look(tui *engine.TUI) (s sight, err error) {
	if t.used() {
		s.nodes, err = tui.Nodes()
	}
	s.tui, s.screen = tui, tui.Screen()
	if t.Region != nil && !t.Region.box().Overlaps(find.Bounds(s.screen)) {
		return s, fmt.Errorf("the region lies outside the screen, which is %s.", s.screen.Size)
	}
	return s, err
}

// all lists what fits the target, whatever count and nth say.
func (t target) all(s sight) []find.Match {
	matches := t.words(s.screen)
	if t.used() {
		matches = t.inNodes(s, matches)
	}
	prompt, typed := s.tui.Prompt(s.screen)
	return slices.DeleteFunc(matches, func(m find.Match) bool {
		inPrompt := m.Box().Overlaps(prompt)
		return t.In == "prompt" && !inPrompt || t.In == "" && inPrompt && typed ||
			t.Region != nil && !m.Box().In(t.Region.box()) || !t.styled(s.screen, m)
	})
}

func (t target) words(screen *terminal.Screen) []find.Match {
	if t.Regex != nil {
		return find.Regexp(screen, t.Regex)
	}
	return find.Text(screen, t.Text)
}

// inNodes gives the cells of each fitting node that, if the target has words, holds them.
func (t target) inNodes(s sight, words []find.Match) []find.Match {
	var matches []find.Match
	for _, node := range s.nodes {
		holds := func(m find.Match) bool { return m.Box().In(node.Box) }
		// A dialog's box covers only its buttons, so a title on the screen is known by the label.
		titled := len(words) > 0 && strings.Contains(node.Label, t.Text) && (t.Regex == nil || t.Regex.MatchString(node.Label))
		if t.fits(node) && (!t.hasWords() || titled || slices.ContainsFunc(words, holds)) {
			matches = append(matches, find.Cells(s.screen, node.Box))
		}
	}
	return matches
}

// styled judges a match by its text, so one that has none is in no style.
func (t target) styled(screen *terminal.Screen, m find.Match) bool {
	if t.Color == nil && t.Background == nil && t.Bold == nil {
		return true
	}
	hasText := false
	for _, at := range m {
		cell := screen.Rows[at.Y][at.X]
		if strings.TrimSpace(cell.Text) == "" {
			continue
		}
		hasText = true
		if fg, bg := screen.Theme.Colors(cell.Style); t.Color != nil && *t.Color != hexColor(fg) || t.Background != nil && *t.Background != hexColor(bg) ||
			t.Bold != nil && *t.Bold != (cell.Style.Attrs&terminal.Bold != 0) {
			return false
		}
	}
	return hasText
}

// matches is all, or nothing unless count fits, or only the nth.
func (t target) matches(s sight) []find.Match {
	all := t.all(s)
	switch {
	case t.Count > 0 && len(all) != t.Count || t.Nth > len(all):
		return nil
	case t.Nth > 0:
		return all[t.Nth-1 : t.Nth]
	}
	return all
}

// present is nil if the target is on the screen now, and else NotYet.
func (t target) present(b *engine.Branch, tui *engine.TUI) error {
	s, err := t.look(tui)
	if err != nil || len(t.matches(s)) > 0 {
		return err
	}
	return engine.NotYet(func() string { return t.whyMissing(b, s) })
}
