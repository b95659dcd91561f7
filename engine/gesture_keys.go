package engine

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"drive/engine/terminal"
)

// keySequence is a key's number, its modifiers and kind of event, and its last letter. The kitty protocol
// may add the codes of the shifted key and of the key in the base layout.
var keySequence = regexp.MustCompile(`^\x1b\[(\d*)(?::\d*(?::(\d+))?)?(?:;(\d+)(?::(\d))?)?(?:;[\d:]+)?([A-Zu~])$`)

// otherSpellings are those of tmux, rxvt, the kitty protocol and the keypad, by number and last letter.
var otherSpellings = map[string]string{
	"1~": "home", "7~": "home", "4~": "end", "8~": "end", "11~": "f1", "12~": "f2", "13~": "f3", "14~": "f4", "1P": "f1", "1Q": "f2", "1S": "f4",
	"9u": "tab", "13u": "enter", "27u": "escape", "127u": "backspace", "57414u": "enter", "57417u": "left", "57418u": "right", "57419u": "up", "57420u": "down",
	"57421u": "pageup", "57422u": "pagedown", "57423u": "home", "57424u": "end", "57425u": "insert", "57426u": "delete",
}

// decodeKey gives the key that a terminal means, or nil. Caps Lock and Num Lock make no other key of it.
func decodeKey(raw string) (key *terminal.Key, released bool) {
	if known, is := keysByEncoding()[raw]; is {
		return &known, false
	} else if raw == "\x1bOM" {
		return &terminal.Key{Name: "enter"}, false
	}
	parts := keySequence.FindStringSubmatch(raw)
	if parts == nil || parts[4] == "3" {
		return nil, parts != nil
	}
	number, final := cmp.Or(parts[2], parts[1], "1"), parts[5]
	modifiers, _ := strconv.Atoi(cmp.Or(parts[3], "1"))
	// With all four held, every key has the long spelling.
	name := cmp.Or(otherSpellings[number+final], keysByEncoding()[fmt.Sprintf("\x1b[%s;16%s", number, final)].Name)
	if held := modifiers - 1; name != "" {
		key = &terminal.Key{Name: name, Shift: held&1 != 0, Alt: held&2 != 0, Ctrl: held&4 != 0, Super: held&8 != 0}
	}
	return key, false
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
	return keys
})
