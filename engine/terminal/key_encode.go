package terminal

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// functionKey is a key that is always sent as a sequence.
type functionKey struct {
	number int
	final  byte
}

var functionKeys = map[string]functionKey{
	"up": {1, 'A'}, "down": {1, 'B'}, "right": {1, 'C'}, "left": {1, 'D'}, "home": {1, 'H'}, "end": {1, 'F'},
	"insert": {2, '~'}, "delete": {3, '~'}, "pageup": {5, '~'}, "pagedown": {6, '~'},
	"f1": {1, 'P'}, "f2": {1, 'Q'}, "f3": {1, 'R'}, "f4": {1, 'S'},
	"f5": {15, '~'}, "f6": {17, '~'}, "f7": {18, '~'}, "f8": {19, '~'},
	"f9": {20, '~'}, "f10": {21, '~'}, "f11": {23, '~'}, "f12": {24, '~'},
}

// controlKeys are the named keys that have a character code.
var controlKeys = map[string]rune{"enter": ansi.CR, "tab": ansi.HT, "escape": ansi.ESC, "backspace": ansi.DEL, "space": ' '}

// What shift makes of the other keys of a US keyboard.
const (
	unshiftedSymbols = "`1234567890-=[]\\;',./"
	shiftedSymbols   = `~!@#$%^&*()_+{}|:"<>?`
)

const kittyDisambiguate = 1

// Encode gives the bytes that xterm sends for the key. Where those would be
// ambiguous or lose a modifier, and the program has asked for the kitty
// protocol or modifyOtherKeys, that is used instead.
func (k Key) Encode(m Modes) []byte {
	if key, ok := functionKeys[k.Name]; ok {
		return key.encode(k.modifiers(), m)
	}
	code, named := controlKeys[k.Name]
	if !named {
		code, _ = utf8.DecodeRuneInString(k.Name)
	}
	legacy, exact := k.legacy(code)
	switch {
	case exact:
		return legacy
	case m.KittyFlags&kittyDisambiguate != 0:
		return fmt.Appendf(nil, "\x1b[%d;%du", code, k.modifiers())
	case m.ModifyOtherKeys > 0:
		return fmt.Appendf(nil, "\x1b[27;%d;%d~", k.modifiers(), code)
	}
	return legacy
}

// modifiers is the parameter that stands for the held keys.
func (k Key) modifiers() int {
	value := 1
	for bit, held := range []bool{k.Shift, k.Alt, k.Ctrl, k.Super} {
		if held {
			value += 1 << bit
		}
	}
	return value
}

func (f functionKey) encode(modifiers int, m Modes) []byte {
	switch {
	case modifiers > 1:
		return fmt.Appendf(nil, "\x1b[%d;%d%c", f.number, modifiers, f.final)
	case f.final == '~':
		return fmt.Appendf(nil, "\x1b[%d~", f.number)
	case f.final >= 'P' || m.AppCursor:
		return []byte{ansi.ESC, 'O', f.final}
	}
	return []byte{ansi.ESC, '[', f.final}
}

// legacy is the key's traditional encoding. That is exact if it stands for
// this key alone and cannot run into the next one.
func (k Key) legacy(code rune) (encoded []byte, exact bool) {
	exact = !k.Super && !k.Alt && code != ansi.ESC
	if k.Alt {
		encoded = []byte{ansi.ESC}
	}
	if k.Shift {
		if code == ansi.HT {
			return append(encoded, "\x1b[Z"...), exact && !k.Ctrl
		}
		shifted := unicode.ToUpper(code)
		if i := strings.IndexRune(unshiftedSymbols, code); i >= 0 {
			shifted = rune(shiftedSymbols[i])
		}
		exact = exact && !k.Ctrl && (shifted != code || strings.ContainsRune(shiftedSymbols, code))
		code = shifted
	}
	if k.Ctrl {
		// Ctrl with h, i or m would be read as backspace, tab or enter.
		exact = exact && code >= 'a' && code <= 'z' && !strings.ContainsRune("him", code)
		code = withCtrl(code)
	}
	return utf8.AppendRune(encoded, code), exact
}

func withCtrl(code rune) rune {
	switch {
	case code >= '@' && code <= '~':
		return code & 0x1f
	case code == ' ' || code == '2':
		return ansi.NUL
	case code >= '3' && code <= '7':
		return code - '3' + ansi.ESC
	case code == '8' || code == '?':
		return ansi.DEL
	case code == '/' || code == '-':
		return ansi.US
	case code == ansi.DEL:
		return ansi.BS
	}
	return code
}
