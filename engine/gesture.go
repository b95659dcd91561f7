package engine

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"drive/engine/terminal"
)

// Gesture is one thing that a person did. At most one of Text, Key and Mouse is set.
type Gesture struct {
	// Raw is the bytes that the terminal sent.
	Raw string
	// Text is a character that was typed or, with Pasted, a piece of a paste.
	Text   string
	Pasted bool
	Key    *terminal.Key
	Mouse  *terminal.Mouse
	// Unknown is set for a key that drive has no name for.
	Unknown bool
}

// GestureReader reads what a terminal sends. The zero value is ready.
type GestureReader struct{ pasting bool }

// Read splits one read of a terminal, which does not end inside a key's sequence.
func (r *GestureReader) Read(input string) (gestures []Gesture) {
	for input != "" {
		g := r.next(input)
		gestures, input = append(gestures, g), input[len(g.Raw):]
	}
	return gestures
}

func (r *GestureReader) next(input string) Gesture {
	if r.pasting {
		text, rest, ended := strings.Cut(input, ansi.BracketedPasteEnd)
		r.pasting = !ended
		return Gesture{Raw: input[:len(input)-len(rest)], Text: text, Pasted: true}
	}
	g := Gesture{Raw: input[:sequenceLength(input)]}
	first, _ := utf8.DecodeRuneInString(g.Raw)
	var code, x, y int
	var final rune
	key, released := decodeKey(g.Raw)
	switch _, notMouse := fmt.Sscanf(g.Raw, "\x1b[<%d;%d;%d%c", &code, &x, &y, &final); {
	case key != nil || released:
		g.Key = key
	case notMouse == nil:
		g.Mouse = new(decodeMouse(code, x-1, y-1, final == 'm'))
	case len(g.Raw) == legacyMouseLength && strings.HasPrefix(g.Raw, legacyMouse):
		g.Mouse = new(decodeMouse(int(g.Raw[3]-' '), int(g.Raw[4]-'!'), int(g.Raw[5]-'!'), false))
	case !unicode.IsControl(first):
		g.Text = g.Raw
	default:
		g.Unknown = g.Raw != ansi.BracketedPasteStart && g.Raw != ansi.Focus && g.Raw != ansi.Blur
	}
	r.pasting = g.Raw == ansi.BracketedPasteStart
	return g
}

const legacyMouse, legacyMouseLength = "\x1b[M", 6

// sequenceLength is the length of the first character or key in input.
func sequenceLength(input string) int {
	_, length := utf8.DecodeRuneInString(input)
	switch {
	case input[0] != ansi.ESC || len(input) == 1 || input[1] == ansi.ESC:
	case strings.HasPrefix(input, legacyMouse):
		length = legacyMouseLength
	case input[1] == '[':
		length = 3 + strings.IndexFunc(input[2:]+"~", func(r rune) bool { return r >= '@' })
	case input[1] == 'O':
		length = 3
	default:
		length += sequenceLength(input[1:])
	}
	return min(length, len(input))
}

func decodeMouse(code, x, y int, released bool) terminal.Mouse {
	m := terminal.Mouse{Action: terminal.MouseDown, X: x, Y: y, Button: terminal.Button(code+1) & 3, Shift: code&4 != 0, Alt: code&8 != 0, Ctrl: code&16 != 0}
	switch {
	case code&64 != 0:
		m.Action, m.Button = terminal.MouseScroll, terminal.WheelUp+terminal.Button(code&3)
	case code&32 != 0:
		m.Action = terminal.MouseMove
	case released || m.Button == terminal.NoButton:
		m.Action = terminal.MouseUp
	}
	return m
}
