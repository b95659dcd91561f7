package terminal

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Key is one press of a key. Make one with ParseKey.
type Key struct {
	// Name is a single character, never a capital letter, or a canonical name
	// such as "enter".
	Name                    string
	Ctrl, Alt, Shift, Super bool
}

var keyAliases = map[string]string{
	"return": "enter", "ret": "enter", "cr": "enter", "esc": "escape", "spacebar": "space", " ": "space",
	"bs": "backspace", "bksp": "backspace", "del": "delete", "ins": "insert",
	"pgup": "pageup", "pgdn": "pagedown", "pgdown": "pagedown",
	"arrowup": "up", "arrowdown": "down", "arrowleft": "left", "arrowright": "right",
	"uparrow": "up", "downarrow": "down", "leftarrow": "left", "rightarrow": "right",
	"↑": "up", "↓": "down", "←": "left", "→": "right",
	"plus": "+", "minus": "-", "comma": ",", "period": ".", "slash": "/", "backslash": `\`,
}

var modifierAliases = map[string]string{
	"ctrl": "ctrl", "control": "ctrl", "ctl": "ctrl", "shift": "shift",
	"alt": "alt", "option": "alt", "opt": "alt", "meta": "alt",
	"super": "super", "cmd": "super", "command": "super", "win": "super",
}

// ParseKey reads a key such as "enter", "ctrl+p" or "Shift+Tab". Letter case
// matters only in a lone letter: "A" is shift+a, but "Ctrl+P" is ctrl+p.
func ParseKey(text string) (Key, error) {
	if text != " " {
		text = strings.TrimSpace(text)
	}
	if text == "" {
		return Key{}, errors.New(`no key is given; name one, such as "enter" or "ctrl+p"`)
	}
	var key Key
	rest := text
	for {
		// The key itself may be a plus, so the first character is never a separator.
		end := strings.IndexByte(rest[1:], '+') + 1
		if end == 0 {
			break
		}
		word := strings.TrimSpace(rest[:end])
		if !key.hold(modifierAliases[strings.ToLower(word)]) {
			return Key{}, fmt.Errorf("%q in %q is not a key to hold down.%s Those are ctrl, alt, shift and super",
				word, text, didYouMean(closest(word, []string{"ctrl", "control", "alt", "option", "shift", "super"})))
		}
		if rest = strings.TrimSpace(rest[end+1:]); rest == "" {
			return Key{}, fmt.Errorf("%q needs a key after the plus, as in %q", text, text+"p")
		}
	}
	if key.Name = keyName(rest); key.Name == "" {
		return Key{}, unknownKey(text, rest, key)
	}
	if lower := strings.ToLower(text); lower != text && lower == key.Name && utf8.RuneCountInString(text) == 1 {
		if key.Shift = strings.ToUpper(lower) == text; !key.Shift {
			key.Name = text // shift could not bring this letter back
		}
	}
	return key, nil
}

func (k *Key) hold(modifier string) bool {
	switch modifier {
	case "ctrl":
		k.Ctrl = true
	case "alt":
		k.Alt = true
	case "shift":
		k.Shift = true
	case "super":
		k.Super = true
	default:
		return false
	}
	return true
}

var wordSeparators = strings.NewReplacer(" ", "", "_", "", "-", "")

// keyName is the canonical name for word, or "".
func keyName(word string) string {
	name := strings.ToLower(word)
	r, size := utf8.DecodeRuneInString(name)
	character := size == len(name) && unicode.IsGraphic(r) && utf8.ValidString(word)
	if !character {
		name = wordSeparators.Replace(name)
	}
	if alias, ok := keyAliases[name]; ok {
		return alias
	}
	if character || functionKeys[name].final != 0 || controlKeys[name] != 0 {
		return name
	}
	return ""
}

func unknownKey(text, word string, held Key) error {
	if modifierAliases[strings.ToLower(word)] != "" {
		return fmt.Errorf("%q is only held down; add the key to press with it, as in %q", text, text+"+p")
	}
	if strings.Contains(text, ", ") {
		return fmt.Errorf("%q is several keys. Write them as a list, in square brackets: [%[1]s]", text)
	}
	// As in "ctrl-p", "ctrl p" and "^P".
	parts := strings.FieldsFunc(strings.Replace(text, "^", "ctrl+", 1), func(r rune) bool { return strings.ContainsRune("+-_ ", r) })
	if joined := strings.Join(parts, "+"); len(parts) > 1 && joined != text {
		if key, err := ParseKey(joined); err == nil {
			return fmt.Errorf("there is no key called %q. Did you mean %q?", text, key)
		}
	}
	names := slices.Concat(slices.Sorted(maps.Keys(controlKeys)), slices.Sorted(maps.Keys(functionKeys)), slices.Sorted(maps.Keys(keyAliases)))
	suggestion := ""
	if held.Name = keyName(closest(word, names)); held.Name != "" {
		suggestion = held.String()
	}
	return fmt.Errorf("there is no key called %q.%s A key is one character, or enter, escape, tab, space, backspace, "+
		"delete, insert, up, down, left, right, home, end, pageup, pagedown or f1 to f12", word, didYouMean(suggestion))
}

// closest is the name that word is most likely a slip for, or "".
func closest(word string, names []string) string {
	length := utf8.RuneCountInString(word)
	if length > 20 {
		return ""
	}
	best, limit := "", min(length/2, 2)+1
	for _, name := range names {
		if distance := levenshtein.ComputeDistance(strings.ToLower(word), name); distance < limit {
			best, limit = name, distance
		}
	}
	return best
}

func didYouMean(suggestion string) string {
	if suggestion == "" {
		return ""
	}
	return fmt.Sprintf(" Did you mean %q?", suggestion)
}

// UnmarshalText is ParseKey.
func (k *Key) UnmarshalText(text []byte) (err error) {
	*k, err = ParseKey(string(text))
	return err
}

// String is the key's canonical spelling, which ParseKey reads back.
func (k Key) String() string {
	var text strings.Builder
	for _, modifier := range []struct {
		held bool
		name string
	}{{k.Ctrl, "ctrl+"}, {k.Alt, "alt+"}, {k.Shift, "shift+"}, {k.Super, "super+"}} {
		if modifier.held {
			text.WriteString(modifier.name)
		}
	}
	return text.String() + k.Name
}
