package engine

import (
	"image"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"drive/engine/find"
	"drive/engine/render"
	"drive/engine/terminal"
)

// leastFragment is the shortest piece of a secret that is hidden by itself, in bytes.
const leastFragment = 8

// veil finds secrets in what moves. Unlike a screenshot, a recording has them half typed, half scrolled away and half covered.
type veil struct {
	*secrets
	fragments map[string]bool
}

func (r *Run) veil() veil {
	// Of the URL, only the path is secret. Pieces of the rest would match any local address.
	return newVeil(append([]string{r.host.password, path.Base(r.url)}, r.Plan.Secrets...))
}

func newVeil(values []string) veil {
	v := veil{newSecrets(values), map[string]bool{}}
	for _, value := range v.values {
		for i := 0; i+leastFragment <= len(value); i++ {
			v.fragments[value[i:i+leastFragment]] = true
		}
	}
	return v
}

// among tells which of the pieces of a text are part of a secret.
func (v veil) among(pieces []string) []bool {
	var owners []int
	for i, piece := range pieces {
		for range len(piece) {
			owners = append(owners, i)
		}
	}
	text, hidden := strings.Join(pieces, ""), make([]bool, len(pieces))
	hide := func(from, to int) {
		for _, owner := range owners[from:to] {
			hidden[owner] = true
		}
	}
	if v.pattern != nil {
		for _, match := range v.pattern.FindAllStringIndex(text, -1) {
			hide(match[0], match[1])
		}
	}
	for i := 0; i+leastFragment <= len(text); i++ {
		if v.fragments[text[i:i+leastFragment]] {
			hide(i, i+leastFragment)
		}
	}
	return hidden
}

// keys has a star for each press that helps to spell a secret.
func (v veil) keys(keys []terminal.Key) []terminal.Key {
	keys = slices.Clone(keys)
	typed, named := make([]string, len(keys)), make([]string, len(keys))
	for i, key := range keys {
		if named[i] = key.String() + " "; utf8.RuneCountInString(key.Name) == 1 || key.Name == "space" {
			typed[i] = string(key.Encode(terminal.Modes{}))
		}
	}
	for i, hidden := range v.among(typed) {
		if hidden || v.hide(named[i]) != named[i] {
			keys[i] = terminal.Key{Name: "*"}
		}
	}
	return keys
}

// cover hides the secrets on a recording's screens, which it is given twice: first to learn, then to hide.
// A cell that is ever part of a secret is a star for as long as it holds that character, before and after.
type cover struct {
	veil
	// stays has the cells to hide, each with the number of the screen that gave it its character.
	stays map[stay]bool

	number int
	last   *terminal.Screen
	since  [][]int
	hidden *terminal.Screen
}

type stay struct {
	cell  image.Point
	since int
}

func (v veil) cover() *cover { return &cover{veil: v, stays: map[stay]bool{}} }

func (c *cover) rewind() { *c = cover{veil: c.veil, stays: c.stays} }

// advance goes on to the next screen, and lists its rows that have changed.
func (c *cover) advance(screen *terminal.Screen) (changed []int) {
	c.number++
	for y, row := range screen.Rows {
		var old terminal.Row
		if c.last != nil && y < len(c.last.Rows) {
			old = c.last.Rows[y]
		}
		if render.SameRow(old, row) {
			continue
		}
		if changed = append(changed, y); y == len(c.since) {
			c.since = append(c.since, nil)
		}
		c.since[y] = append(c.since[y], make([]int, max(0, len(row)-len(c.since[y])))...)
		for x, cell := range row {
			if x >= len(old) || old[x].Text != cell.Text {
				c.since[y][x] = c.number
			}
		}
	}
	c.last = screen
	return changed
}

func (c *cover) stay(x, y int) stay { return stay{image.Pt(x, y), c.since[y][x]} }

func (c *cover) learn(screen *terminal.Screen) {
	note := func(x, y int) {
		// A blank was there long before, and would stay long after.
		if screen.Rows[y][x].Text != " " {
			c.stays[c.stay(x, y)] = true
		}
	}
	changed := c.advance(screen)
	for _, y := range changed {
		texts := make([]string, screen.Size.Cols)
		for x, cell := range screen.Rows[y] {
			texts[x] = cell.Text
		}
		for x, hidden := range c.among(texts) {
			if hidden {
				note(x, y)
			}
		}
	}
	for _, value := range c.values {
		if len(value) >= shortSecret && changed != nil {
			for _, cell := range slices.Concat(find.Text(screen, value)...) { // It may be wrapped.
				note(cell.X, cell.Y)
			}
		}
	}
}

func (c *cover) conceal(screen *terminal.Screen) *terminal.Screen {
	if len(c.stays) == 0 {
		return screen
	}
	hidden := *screen
	hidden.Rows = make([]terminal.Row, len(screen.Rows))
	if c.hidden != nil {
		copy(hidden.Rows, c.hidden.Rows)
	}
	for _, y := range c.advance(screen) {
		row := slices.Clone(screen.Rows[y])
		for x, cell := range screen.Rows[y] {
			if c.stays[c.stay(x, y)] {
				for i := x; i < min(x+cell.Width, len(row)); i++ {
					row[i] = terminal.Cell{Text: "*", Width: 1, Style: cell.Style}
				}
			}
		}
		hidden.Rows[y] = row
	}
	c.hidden = &hidden
	return c.hidden
}
