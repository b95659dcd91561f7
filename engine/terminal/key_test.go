package terminal

import (
	"strings"
	"testing"
)

func TestKeys(t *testing.T) {
	// The last two are left empty where they equal the legacy encoding.
	for _, c := range []struct{ text, canonical, legacy, modifyOtherKeys, kitty string }{
		{"Return", "enter", "\r", "", ""},
		{"Ctrl + P", "ctrl+p", "\x10", "", ""},
		{"A", "shift+a", "A", "", ""},
		{"É", "shift+é", "É", "", ""},
		{"İ", "İ", "İ", "", ""},
		{"+", "+", "+", "", ""},
		{" ", "space", " ", "", ""},
		{"shift+1", "shift+1", "!", "", ""},
		{"Shift+Tab", "shift+tab", "\x1b[Z", "", ""},
		{"Page Down", "pagedown", "\x1b[6~", "", ""},
		{"F1", "f1", "\x1bOP", "", ""},
		{"shift+f5", "shift+f5", "\x1b[15;2~", "", ""},
		{"control+ArrowLeft", "ctrl+left", "\x1b[1;5D", "", ""},
		{"ESC", "escape", "\x1b", "\x1b[27;1;27~", "\x1b[27;1u"},
		{"option+b", "alt+b", "\x1bb", "\x1b[27;3;98~", "\x1b[98;3u"},
		{"shift+enter", "shift+enter", "\r", "\x1b[27;2;13~", "\x1b[13;2u"},
		{"shift+ctrl+p", "ctrl+shift+p", "\x10", "\x1b[27;6;112~", "\x1b[112;6u"},
		{"ctrl+m", "ctrl+m", "\r", "\x1b[27;5;109~", "\x1b[109;5u"},
		{"ctrl+1", "ctrl+1", "1", "\x1b[27;5;49~", "\x1b[49;5u"},
		{"ctrl++", "ctrl++", "+", "\x1b[27;5;43~", "\x1b[43;5u"},
		{"ctrl+space", "ctrl+space", "\x00", "\x1b[27;5;32~", "\x1b[32;5u"},
	} {
		var key Key
		if err := key.UnmarshalText([]byte(c.text)); err != nil || key.String() != c.canonical {
			t.Errorf("%q is read as %q, %v", c.text, key, err)
		}
		if again, _ := ParseKey(c.canonical); again != key {
			t.Errorf("%q is read back as %q", c.canonical, again)
		}
		for modes, want := range map[Modes]string{{}: c.legacy, {ModifyOtherKeys: 1}: c.modifyOtherKeys, {KittyFlags: 1}: c.kitty} {
			if want == "" {
				want = c.legacy
			}
			if got := string(key.Encode(modes)); got != want {
				t.Errorf("%q with %+v: got %q, want %q", c.text, modes, got, want)
			}
		}
	}
	if got := string(Key{Name: "up"}.Encode(Modes{AppCursor: true})); got != "\x1bOA" {
		t.Errorf("up in application mode is %q", got)
	}
}

func TestKeyErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":           "no key is given",
		"entr":       `Did you mean "enter"?`,
		"ctrl+dwon":  `Did you mean "ctrl+down"?`,
		"crtl+p":     `Did you mean "ctrl"?`,
		"ctrl-p":     `Did you mean "ctrl+p"?`,
		"^C":         `Did you mean "ctrl+c"?`,
		"ctrl+":      "needs a key after the plus",
		"ctrl+shift": "only held down",
		"a+b":        "not a key to hold down",
		"good day":   `there is no key called "good day". A key is`,
		"\xff":       "there is no key",
	} {
		if _, err := ParseKey(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
