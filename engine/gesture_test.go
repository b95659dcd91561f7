package engine

import "testing"

func TestKeysOfRealTerminals(t *testing.T) {
	for raw, want := range map[string]string{
		"\x1b[H": "home", "\x1b[1~": "home", "\x1b[4~": "end", "\x1b[7~": "home", "\x1b[11~": "f1", "\x1b[P": "f1", "\x1bOM": "enter",
		"\x1b[27u": "escape", "\x1b[27;129u": "escape", "\x1b[113;133u": "ctrl+q", "\x1b[1;129A": "up", "\x1b[3;65~": "delete", "\x1b[57414;129u": "enter",
		"\x1b[112:80;6u": "ctrl+shift+p", "\x1b[1079::112;5u": "ctrl+p", "\x1b[13;130u": "shift+enter", "\x1b[112;5:2u": "ctrl+p",
		"\x1b[112;5:3u": "nothing", "\x1b[I": "nothing", "\x1b[200~": "nothing", "\x1b[57376u": "unknown",
	} {
		gestures, got := new(GestureReader).Read(raw), "nothing"
		if g := gestures[0]; g.Key != nil {
			got = g.Key.String()
		} else if g.Unknown {
			got = "unknown"
		}
		if got != want || len(gestures) != 1 {
			t.Errorf("%q is %s, in %d gestures; want %s", raw, got, len(gestures), want)
		}
	}
}
