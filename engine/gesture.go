package engine

import (
	"fmt"
	"slices"
	"strings"
	"sync"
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
	if key, known := keysByEncoding()[g.Raw]; known {
		g.Key = &key
	} else if _, err := fmt.Sscanf(g.Raw, "\x1b[<%d;%d;%d%c", &code, &x, &y, &final); err == nil {
		g.Mouse = new(decodeMouse(code, x-1, y-1, final == 'm'))
	} else if len(g.Raw) == legacyMouseLength && strings.HasPrefix(g.Raw, legacyMouse) {
		g.Mouse = new(decodeMouse(int(g.Raw[3]-' '), int(g.Raw[4]-'!'), int(g.Raw[5]-'!'), false))
	} else if !unicode.IsControl(first) {
		g.Text = g.Raw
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

// keysByEncoding is Key.Encode backwards, in every mode, less the keys that type a character.
// Of two keys with one encoding, the one with fewer modifiers wins.
var keysByEncoding = sync.OnceValue(func() map[string]terminal.Key {
	names := slices.Concat(strings.Fields("enter tab escape backspace space up down left right home end insert delete pageup pagedown f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12"),
		strings.Split("abcdefghijklmnopqrstuvwxyz/\\][-=;',.`0123456789", ""))
	keys := map[string]terminal.Key{}
	for held := range 16 {
		for _, name := range names {
			key := terminal.Key{Name: name, Ctrl: held&1 != 0, Shift: held&2 != 0, Alt: held&4 != 0, Super: held&8 != 0}
			for _, modes := range []terminal.Modes{{}, {AppCursor: true}, {KittyFlags: 1}, {ModifyOtherKeys: 2}} {
				encoded := string(key.Encode(modes))
				if _, taken := keys[encoded]; !taken && unicode.IsControl(rune(encoded[0])) {
					keys[encoded] = key
				}
			}
		}
	}
	keys["\x1b[27u"] = terminal.Key{Name: "escape"} // Terminals leave out the 1 that means no modifier.
	return keys
})
