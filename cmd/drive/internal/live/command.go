package live

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"drive/engine"
	"drive/engine/find"
	"drive/engine/opencode"
	"drive/engine/terminal"
	"drive/scenario"
)

// Commands has an example of the parameters of each command that takes any. All of its keys but "modifiers" are required.
var Commands = map[string]string{
	"ui.type":             `{"text":"Hello"}`,
	"ui.press":            `{"key":"p","modifiers":{"ctrl":true}}`,
	"ui.enter":            "",
	"ui.arrow":            `{"direction":"down"}`,
	"ui.focus":            `{"target":12}`,
	"ui.click":            `{"target":12,"x":4,"y":0}`,
	"ui.mouse":            `{"action":"move","x":10,"y":5}`,
	"ui.resize":           `{"cols":120,"rows":40}`,
	"ui.matches":          `{"text":"Hello"}`,
	"ui.state":            "",
	"ui.snapshot":         "",
	"ui.capture":          "",
	"ui.screenshot":       "{}",
	"ui.recording.finish": "",
}

// command is one of Commands, with its parameters.
type command struct {
	method                                     string
	Text, Key, Direction, Action, Button, Name string
	Target, X, Y, Cols, Rows                   int
	Modifiers                                  struct{ Ctrl, Shift, Meta, Alt, Super bool }
	// Semantic, if set, is the node that the target must still be.
	Semantic *struct {
		ID, Instance string
		Element      int
	}
}

func parseCommand(sent Action) (*command, error) {
	example, known := Commands[sent.Command]
	if !known {
		return nil, fmt.Errorf("there is no command %q.%s", sent.Command, scenario.Suggest(sent.Command, slices.Sorted(maps.Keys(Commands))))
	}
	c, params := &command{method: sent.Command}, cmp.Or(sent.Params, "{}")
	var given, required map[string]any
	_ = json.Unmarshal([]byte(example), &required)
	decoder := json.NewDecoder(strings.NewReader(params))
	decoder.DisallowUnknownFields()
	err := cmp.Or(json.Unmarshal([]byte(params), &given), decoder.Decode(c))
	for _, name := range slices.Sorted(maps.Keys(required)) {
		if err == nil && name != "modifiers" && given[name] == nil {
			err = fmt.Errorf("%q is missing", name)
		}
	}
	if err == nil && c.method == "ui.arrow" && !is(c.Direction, "up", "down", "left", "right") {
		err = errors.New("the direction is up, down, left or right")
	}
	if err == nil && c.method == "ui.matches" && strings.TrimSpace(c.Text) == "" {
		err = errors.New("the text is empty")
	}
	if err != nil {
		return nil, fmt.Errorf("-command.%s takes JSON such as '%s', but %s.", c.method, example, strings.Replace(err.Error(), "json: ", "there is an ", 1))
	}
	return c, nil
}

// key is what ui.press, ui.enter or ui.arrow presses. A key may be given as the bytes that it sends.
func (c *command) key() (terminal.Key, error) {
	name, held := cmp.Or(c.Key, c.Direction), c.Modifiers
	if c.method == "ui.enter" {
		name = "enter"
	} else if gestures := new(engine.GestureReader).Read(name); len(gestures) == 1 && gestures[0].Key != nil {
		name = gestures[0].Key.String()
	}
	key, err := terminal.ParseKey(name)
	key.Ctrl, key.Shift, key.Alt, key.Super = key.Ctrl || held.Ctrl, key.Shift || held.Shift, key.Alt || held.Alt || held.Meta, key.Super || held.Super
	return key, err
}

// node is the step that does the command, or nil if there is none, or none until it is known what the screen shows.
func (c *command) node() (*yaml.Node, error) {
	switch c.method {
	case "ui.type":
		if c.Text != "" {
			return step("type", literal(c.Text)), nil
		}
	case "ui.press", "ui.enter", "ui.arrow":
		key, err := c.key()
		return step("press", literal(key.String())), err
	case "ui.resize":
		return step("resize", literal(fmt.Sprintf("%dx%d", c.Cols, c.Rows))), nil
	case "ui.mouse":
		return mouseStep(c.Action, image.Pt(c.X, c.Y), c.Button, c.Direction, terminal.Mouse{Shift: c.Modifiers.Shift, Alt: c.Modifiers.Alt, Ctrl: c.Modifiers.Ctrl}), nil
	case "ui.screenshot":
		return step("screenshot", literal(cmp.Or(c.Name, "screen"))), nil
	}
	return nil, nil
}

func readCommand(sent Action) (a action, err error) {
	c, err := parseCommand(sent)
	if err != nil {
		return a, err
	}
	if a.node, err = c.node(); err == nil && a.node != nil {
		a, err = own(a.node)
	}
	if a.command = c; err != nil {
		return a, fmt.Errorf("-command.%s: %w", c.method, err)
	}
	return a, nil
}

func (s *session) doCommand(ctx context.Context, a action, response *Response) error {
	c := a.command
	t, err := s.TUI()
	if err != nil {
		return err
	}
	if a.node == nil || c.method == "ui.screenshot" {
		s.TrySettle(ctx, engine.Still, stillLimit)
	}
	switch c.method {
	case "ui.type":
		if c.Text != "" {
			err = s.input(ctx, a, func(before moment) { s.journal.typed(before, c.Text) })
		}
	case "ui.press", "ui.enter", "ui.arrow":
		key, _ := c.key()
		err = s.input(ctx, a, func(before moment) { s.journal.pressed(before, key) })
	case "ui.resize", "ui.mouse":
		err = s.input(ctx, a, func(before moment) { s.journal.did(before, a.node) })
	case "ui.click", "ui.focus":
		err = s.touch(ctx, t, c)
	case "ui.matches":
		screen := s.Public(t.Screen())
		if response.Reading = strconv.FormatBool(shows(screen, c.Text)); steady(c.Text) && len(visible(t, screen, c.Text)) > 0 {
			s.journal.add(&entry{node: step("waitFor", literal(c.Text))})
		}
	case "ui.screenshot":
		err = s.snap(a.node, response)
	case "ui.recording.finish":
		if response.Reading, err = t.FinishRecording(ctx, s.media); errors.Is(err, engine.ErrNotRecorded) {
			err = errors.New("this instance is not being recorded. Start it with -record.")
		}
	default:
		var result json.RawMessage
		result, err = t.Ask(c.method, nil)
		response.Reading = indented(result)
	}
	if err != nil {
		return fmt.Errorf("-command.%s: %w", c.method, bare(err))
	}
	return nil
}

// input does a step, and then has note write it down in the words that fit the moment before it.
func (s *session) input(ctx context.Context, a action, note func(before moment)) error {
	before := s.journal.now()
	err := s.Do(ctx, a.step)
	if err == nil {
		note(before)
	}
	return err
}

// snap pictures the screen at once. It is written down only if a "screenshot" step would picture the same.
func (s *session) snap(node *yaml.Node, response *Response) error {
	renamed := clone(node)
	s.names.separate(renamed)
	if err := s.Snap(field(renamed, "screenshot").Value); err != nil {
		return err
	}
	s.collect(response)
	response.Reading = response.Pictures[len(response.Pictures)-1]
	if s.paused() {
		s.journal.checked(node)
	}
	return nil
}

// paused reports whether OpenCode stands where a "screenshot" step would stop waiting for it.
func (s *session) paused() bool { return s.StandsOpen() || s.AtRest() }

// touch clicks or focuses an element of ui.state.
func (s *session) touch(ctx context.Context, t *engine.TUI, c *command) error {
	if _, err := t.Ask("ui.state", nil); err != nil {
		return err
	}
	nodes, elements := t.Parts()
	n := slices.IndexFunc(elements, func(e opencode.Element) bool { return e.Num == c.Target })
	if n < 0 || c.Semantic != nil && !slices.ContainsFunc(nodes, func(n opencode.Node) bool { return n.ID == c.Semantic.ID && n.Element == c.Target }) {
		return fmt.Errorf(`there is no such element on the screen now. A target is a "num" that -command.ui.state prints, and this is %d.`, c.Target)
	}
	element := elements[n]
	at := element.Box().Min.Add(image.Pt(c.X, c.Y))
	if !at.In(element.Box()) {
		return fmt.Errorf("x and y count from the element's corner, and it is only %d wide and %d high.", element.Width, element.Height)
	}
	target := targetAt(t, s.Public(t.Screen()), at)
	if c.method == "ui.click" {
		a, err := own(step("click", cell(at)))
		if err != nil {
			return err
		}
		return s.input(ctx, a, func(before moment) { s.journal.did(before, step("click", cmp.Or(target, cell(at)))) })
	}
	before := s.journal.now()
	_, err := t.Ask(c.method, map[string]int{"target": c.Target})
	switch {
	case err != nil || element.Focused || !element.Focusable:
	case target != nil:
		s.journal.did(before, step("focus", target))
	default:
		s.journal.did(before, step("click", cell(at)))
	}
	return err
}

func shows(screen *terminal.Screen, text string) bool {
	return strings.Contains(screen.String(), text) || find.Text(screen, text) != nil
}

func indented(result json.RawMessage) string {
	var text bytes.Buffer
	_ = json.Indent(&text, result, "", "  ") // It came as JSON.
	return text.String()
}
