package opencode

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"drive/engine/compare"
	"drive/engine/terminal"
)

func screenOf(text string) *terminal.Screen {
	emulator := terminal.NewEmulator(terminal.Size{Cols: 70, Rows: 6}, terminal.Dark, nil)
	_, _ = emulator.Write([]byte(strings.ReplaceAll(text, "\n", "\r\n")))
	return emulator.Screen()
}

func masked(text string) string {
	config, _ := v2{}.defaults("")
	return string(compare.EncodeScreen(newLook("2.2.5", config).Mask(screenOf(text)), true))
}

func TestMasksHideWhatOpenCodeVaries(t *testing.T) {
	for format, values := range map[string][]string{
		"     Build · Simulated Model · %s · interrupted": {"7ms", "998ms", "1.2s", "1m 12s"},
		"  ┃  Ask anything… %q":                           {"Fix broken tests", "What is the tech stack of this project?"},
		"     Thought%s":                                  {"", " · 12ms", " · 1.4s"},
		"  ⚠ %s · attempt 2":                              {"Retrying in 2s", "Retrying in 10s", "Retry due"},
		" %s Drive session":                               {"⠋", "⠼"},
		"in ses_%s now":                                   {"2cce3eb5c001oGD8D2hgEYgd6x", "2cce3eb70001fCbve4nOcUbS8I"},
	} {
		for _, value := range values[1:] {
			if first, other := masked(fmt.Sprintf(format, values[0])), masked(fmt.Sprintf(format, value)); first != other {
				t.Errorf("these differ:\n%s\n%s", first, other)
			}
		}
	}
}

func TestADurationIsMaskedWhereverADialogCutsIt(t *testing.T) {
	for edge := 30; edge < 40; edge++ {
		under := func(duration string) string {
			return masked(fmt.Sprintf("     Build · Simulated Model · %s\x1b[%dG\x1b[44m    Commands    ", duration, edge))
		}
		if long, short := under("998ms"), under("1.2s"); long != short {
			t.Errorf("with the edge at column %d, these differ:\n%s\n%s", edge, long, short)
		}
	}
}

func TestMasksLeaveRepliesAlone(t *testing.T) {
	for _, reply := range []string{"     It took 5s · 3ms", "     Thought about it for 2s", "     Upgrade to 2.2.5 today", "\n     ⠼ is a Braille sign"} {
		if got := masked(reply); !strings.Contains(got, strings.TrimSpace(reply)) {
			t.Errorf("%q became:\n%s", reply, got)
		}
	}
}

func TestTypingKeepsCharactersFromActingAsKeys(t *testing.T) {
	for text, want := range map[string][]Keystrokes{
		"one\ntwo": {{Text: "one\ntwo"}},
		"a\tb c":   {{Text: "a"}, {"\tb", true}, {Text: " c"}},
		"Hi! Go!":  {{Text: "Hi"}, {Text: "! Go!"}},
		"!ls":      {{Text: "!ls"}},
		"!a!":      {{Text: "!a"}, {Text: "!"}},
		"end\t":    {{Text: "en"}, {"d\t", true}},
	} {
		if got := Typing(text); !slices.Equal(got, want) {
			t.Errorf("Typing(%q) = %+v", text, got)
		}
	}
}
