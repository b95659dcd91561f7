package live

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/rivo/uniseg"
	"gopkg.in/yaml.v3"

	"drive/engine"
	"drive/engine/terminal"
)

// hand is what a journal knows of a person's gestures that are under way.
type hand struct {
	// reader and afterKey are used by the one goroutine that reads the terminal, without the lock.
	reader   engine.GestureReader
	afterKey bool
	pasted   string
	// down is the button's press, with what lay under it then, and dragged where it has moved to since.
	down    *terminal.Mouse
	pressed moment
	target  *yaml.Node
	dragged *image.Point
	// hovering is where the mouse has moved to since the last input, and unhovered the screen before that.
	hovering  *image.Point
	unhovered *terminal.Screen
	// notches counts the turns of the wheel that the entry scrolled has.
	scrolled *entry
	wheel    terminal.Button
	notches  int
}

// typing is text that was typed in one go.
type typing struct {
	text string
	// inPrompt is set if it went into the empty prompt box.
	inPrompt bool
}

// pass writes down what a person's terminal sent, and gives it to the TUI.
// A key or a click waits until the TUI has dealt with what came before, as a step does. It would
// otherwise act on a list of completions that is out of date, and on another than the scenario will.
// "!" is a key too; see opencode.Typing. What follows a key waits as well, or Enter would send that along.
func (j *journal) pass(t *engine.TUI, input []byte) error {
	var unsent []byte
	for _, g := range j.hand.reader.Read(string(input)) {
		acts, follows := g.Key != nil && !edits(*g.Key), j.hand.afterKey
		j.hand.afterKey = acts && g.Key.String() != leader
		if acts || follows || g.Text == "!" && !g.Pasted || g.Mouse != nil && g.Mouse.Action == terminal.MouseDown {
			if len(unsent) > 0 {
				if err := t.Input(unsent); err != nil {
					return err
				}
			}
			unsent = nil
			_ = t.Rest(j.run.Context()) // If the run has ended, so has the TUI.
		}
		j.watch(t, g)
		unsent = append(unsent, g.Raw...)
	}
	if len(unsent) == 0 {
		return nil
	}
	return t.Input(unsent)
}

func (j *journal) watch(t *engine.TUI, g engine.Gesture) {
	j.mu.Lock()
	defer j.mu.Unlock()
	h := &j.hand
	now := func() moment { j.noteHover(t); return j.look(t) }
	switch {
	case g.Pasted:
		if h.pasted += g.Text; len(g.Raw) > len(g.Text) && h.pasted != "" {
			j.input(now(), &entry{node: step("paste", literal(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(h.pasted)))})
			h.pasted = ""
		}
	case g.Mouse != nil:
		j.mouse(t, *g.Mouse)
	case g.Key != nil:
		j.press(now, *g.Key)
		j.beforeKey = j.run.Model.Asked()
	case g.Text != "":
		j.typeText(now, g.Text)
	case g.Unknown:
		j.gap(`A key that drive has no name for was left out. If the scenario needs it, add a "press" step.`)
	}
}

func (j *journal) typed(before moment, text string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.typeText(func() moment { return before }, text)
}

func (j *journal) pressed(before moment, key terminal.Key) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.press(func() moment { return before }, key)
}

func (j *journal) typeText(now func() moment, text string) {
	defer func() { j.stirred = j.stirred || strings.ContainsAny(text, completing) }()
	last := cmp.Or(j.last(), &entry{})
	if last.typing != nil {
		last.retype(last.typing.text + text)
		j.spend(len(text))
		return
	}
	m := now()
	if last.leads() { // It is the rest of a shortcut, and what follows goes to whatever that opens.
		if key, err := terminal.ParseKey(text); err == nil && len(text) == 1 && key.String() == text {
			j.input(m, &entry{node: step("press", literal(text)), keys: []terminal.Key{key}})
			return
		}
	}
	box, typed := m.tui.Prompt(m.screen)
	e := &entry{typing: &typing{inPrompt: !typed && m.cursorIn(box)}}
	e.retype(text)
	j.input(m, e)
}

func (e *entry) retype(text string) { e.typing.text, e.node = text, step("type", literal(text)) }

// press leaves out the slips that Backspace took back, and makes a "submit" of a prompt and its Enter.
func (j *journal) press(now func() moment, key terminal.Key) {
	last, name := cmp.Or(j.last(), &entry{}), key.String()
	// A list of completions, or a dialog, may need time before its Enter.
	prompt := last.typing != nil && last.typing.inPrompt && !strings.HasPrefix(last.typing.text, "/") && !strings.Contains(last.typing.text, "@")
	if is(name, "ctrl+c", "ctrl+d") { // It may be the last key, and the scenario then ends with a picture.
		j.awaitToastGone(j.run.Current())
	}
	if last.typing != nil && name == "enter" {
		defer func() { j.prompted = true }()
	}
	switch {
	case last.typing != nil && name == "backspace" && erasable(last.typing.text) > 0:
		if last.retype(last.typing.text[:len(last.typing.text)-erasable(last.typing.text)]); last.typing.text == "" {
			j.entries = j.entries[:len(j.entries)-1]
		}
	case prompt && is(name, "shift+enter", "ctrl+j"):
		last.retype(last.typing.text + "\n")
	case prompt && name == "enter" && j.lastNotice.Before(last.began): // A job's turn would need a wait between the two.
		last.node, last.typing, last.done, j.stirred = step("submit", literal(last.typing.text)), nil, time.Now(), true
		j.prompts++
	case prompt && name == "enter":
		j.input(now(), &entry{node: step("press", literal(name)), keys: []terminal.Key{key}, sends: last.typing.text})
	case len(last.keys) > 0 && moves(last.keys[len(last.keys)-1]) && moves(key) && len(last.keys) < 10:
		j.stirred = j.stirred || !edits(key)
		last.keys = append(last.keys, key)
		names := list()
		for _, key := range last.keys {
			names.Content = append(names.Content, literal(key.String()))
		}
		last.node = step("press", names)
	default:
		j.input(now(), &entry{node: step("press", literal(name)), keys: []terminal.Key{key}})
	}
}

// erasable is the length of the last character of text.
func erasable(text string) (length int) {
	for characters := uniseg.NewGraphemes(text); characters.Next(); {
		length = len(characters.Str())
	}
	return length
}

// moves reports whether a key sets nothing going that the next one must wait for.
func moves(key terminal.Key) bool {
	return is(key.Name, "up", "down") || edits(key)
}

func edits(key terminal.Key) bool {
	return is(key.Name, "left", "right", "home", "end", "backspace", "delete")
}

var buttonNames = []string{terminal.Left: "left", terminal.Middle: "middle", terminal.Right: "right",
	terminal.WheelUp: "up", terminal.WheelDown: "down", terminal.WheelLeft: "left", terminal.WheelRight: "right"}

func (j *journal) mouse(t *engine.TUI, event terminal.Mouse) {
	h, at := &j.hand, image.Pt(event.X, event.Y)
	switch {
	case !at.In(image.Rect(0, 0, t.Screen().Size.Cols, t.Screen().Size.Rows)) && event.Action != terminal.MouseUp:
	case event.Action == terminal.MouseScroll:
		if h.scrolled == nil || j.last() != h.scrolled || h.wheel != event.Button || h.notches == 1000 {
			h.scrolled, h.wheel, h.notches = &entry{node: step("scroll", nil)}, event.Button, 0
			j.input(j.look(t), h.scrolled)
		}
		h.notches++
		h.scrolled.node = step("scroll", flow("direction", word(buttonNames[h.wheel]), "times", number(h.notches)))
	case event.Action == terminal.MouseDown:
		h.down, h.pressed, h.dragged, h.hovering = &event, j.look(t), nil, nil
		h.target = targetAt(t, h.pressed.screen, at)
	case event.Action == terminal.MouseMove && h.down != nil:
		h.dragged = &at
	case event.Action == terminal.MouseMove:
		if h.hovering == nil {
			h.unhovered = t.Screen()
		}
		h.hovering = &at
	case h.down != nil:
		j.released()
	}
}

func (j *journal) released() {
	h := &j.hand
	down, from, button := *h.down, image.Pt(h.down.X, h.down.Y), buttonNames[h.down.Button]
	h.down = nil
	to := *cmp.Or(h.dragged, &from)
	if to != from || down.Shift || down.Alt || down.Ctrl {
		j.input(h.pressed, &entry{node: mouseStep("down", from, button, "", down)})
		j.append(&entry{node: mouseStep("move", to, "", "", down)})
		j.append(&entry{node: mouseStep("up", to, button, "", down)})
		return
	}
	target := cmp.Or(h.target, cell(from))
	if down.Button != terminal.Left {
		if target.Kind == yaml.ScalarNode {
			target = flow("text", target)
		}
		set(target, "button", word(button))
	}
	j.input(h.pressed, &entry{node: step("click", target)})
}

// noteHover writes down a move of the mouse that chose something, which the keys that follow may act on.
func (j *journal) noteHover(t *engine.TUI) {
	h, screen := &j.hand, t.Screen()
	at := h.hovering
	if h.hovering = nil; at == nil || screen.Size != h.unhovered.Size || at.Y >= len(screen.Rows) {
		return
	}
	if row, old := screen.Rows[at.Y], h.unhovered.Rows[at.Y]; row.String() == old.String() && !slices.Equal(row, old) {
		m := j.look(t)
		j.input(m, &entry{node: step("hover", cmp.Or(targetAt(t, m.screen, *at), cell(*at)))})
	}
}

func mouseStep(action string, at image.Point, button, direction string, held terminal.Mouse) *yaml.Node {
	options, modifiers := flow("action", literal(action), "x", number(at.X), "y", number(at.Y)), list()
	if button != "" && button != "left" {
		set(options, "button", literal(button))
	}
	if direction != "" {
		set(options, "direction", literal(direction))
	}
	for i, down := range []bool{held.Shift, held.Alt, held.Ctrl} {
		if down {
			modifiers.Content = append(modifiers.Content, word([]string{"shift", "alt", "ctrl"}[i]))
			set(options, "modifiers", modifiers)
		}
	}
	return step("mouse", options)
}
