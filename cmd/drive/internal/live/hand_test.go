package live

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"drive/engine"
	"drive/engine/render"
)

// start gives an instance of a program that shows some words and asks for the mouse.
func start(t *testing.T) *Instance {
	return startProgram(t, `stty raw -echo; printf '\033[?1003h\033[?1006hSave  Save  Open file  took 12ms'; exec cat > /dev/null`)
}

// startProgram returns once the program shows "took".
func startProgram(t *testing.T, command string) *Instance {
	t.Setenv("TMPDIR", t.TempDir())
	registry, err := OpenRegistry()
	if err != nil {
		t.Fatal(err)
	}
	renderer, _ := render.New(nil)
	i, _, err := registry.Start(context.Background(), Config{Name: "hand-test", Temporary: true, Renderer: renderer, Header: "program: " + command})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { i.end(errStopped); _, _ = i.Wait() })
	if _, err := i.Send(t.Context(), Request{Actions: []Action{{Step: "waitFor: took"}}}); err != nil {
		t.Fatal(err)
	}
	return i
}

func TestGesturesBecomeSteps(t *testing.T) {
	click := func(at string) string { return "\x1b[<0;" + at + "M\x1b[<0;" + at + "m" }
	for name, c := range map[string]struct{ input, want string }{
		"a slip":            {"abé👍🏽\x7f\x7fc", "type: abc"},
		"arrows":            {"\x1b[B\x1b[B\x1b[A", "press: [down, down, up]"},
		"tmux's Home":       {"\x1b[1~", "press: home"},
		"a paste":           {"\x1b[200~one\rtwo\x1b[201~", "paste: |-\n      one\n      two"},
		"a click on text":   {click("19;1"), "click: Open file"},
		"the second of two": {click("8;1"), "click: {text: Save, nth: 2}"},
		"text that varies":  {click("25;1"), "click: {x: 24, y: 0}"},
		"the right button":  {"\x1b[<2;14;1M\x1b[<2;14;1m", "click: {text: Open file, button: right}"},
		"the wheel":         {"\x1b[<64;5;5M\x1b[<64;5;5M", "scroll: {direction: up, times: 2}"},
		"a drag":            {"\x1b[<0;1;1M\x1b[<32;3;1M\x1b[<32;5;2M\x1b[<0;5;2m", "mouse: {action: down, x: 0, y: 0}\n  - mouse: {action: move, x: 4, y: 1}\n  - mouse: {action: up, x: 4, y: 1}"},
		"a typed key":       {"use sk-0123456789abcdef", `type: "use ${{ env.SOME_API_KEY }}"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("SOME_API_KEY", "sk-0123456789abcdef")
			i := start(t)
			if err := i.byHand(i.session.Load().Current(), []byte(c.input)); err != nil {
				t.Fatal(err)
			}
			response, err := i.Send(t.Context(), Request{Save: filepath.Join(t.TempDir(), "a.yaml")})
			if err != nil {
				t.Fatal(err)
			}
			if want := "  - waitFor: took\n  - " + c.want + "\n  - screenshot: end\n"; !strings.HasSuffix(response.Draft.Text, want) {
				t.Errorf("got:\n%swant it to end with:\n%s", response.Draft.Text, want)
			}
		})
	}
}

func TestSaveSaysWhatNeedsHelp(t *testing.T) {
	for input, want := range map[string]string{
		"a\x1b[99~":                           "A key that drive has no name for",
		"open ses_d29dd0c79ffeJ2GGJx3zwtt1XE": "It holds the id ses_d29dd0c79ffeJ2GGJx3zwtt1XE",
	} {
		t.Run(want, func(t *testing.T) {
			i := start(t)
			if err := i.byHand(i.session.Load().Current(), []byte(input)); err != nil {
				t.Fatal(err)
			}
			response, err := i.Send(t.Context(), Request{Save: filepath.Join(t.TempDir(), "a.yaml")})
			if err != nil {
				t.Fatal(err)
			}
			if notes := response.Draft.Notes; len(notes) != 1 || !strings.HasPrefix(notes[0], want) {
				t.Errorf("the notes are %q", notes)
			}
		})
	}
}

func TestJournalIsBounded(t *testing.T) {
	i := start(t)
	s := i.session.Load()
	for range maxEntries + 1 {
		s.journal.add(&entry{node: step("mark", word("a"))})
	}
	_, err := i.Send(t.Context(), Request{Save: "/a.yaml"})
	if err == nil || !strings.Contains(err.Error(), "more was done than a scenario can hold") || len(s.journal.entries) > 0 {
		t.Errorf("%d entries are kept, and save says: %v", len(s.journal.entries), err)
	}
}

func TestLateOutputIsWaitedFor(t *testing.T) {
	i := startProgram(t, `printf took; read line; sleep 3; echo "$line"; exec cat`)
	s := i.session.Load()
	if err := i.byHand(s.Current(), []byte("built\r")); err != nil {
		t.Fatal(err)
	}
	if err := s.Await(t.Context(), func() error {
		screen := s.Current().Screen()
		if s.journal.see(); strings.Count(screen.String(), "built") < 2 {
			return engine.NotYetf("it has not answered.")
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	response, err := i.Send(t.Context(), Request{Save: filepath.Join(t.TempDir(), "a.yaml")})
	if err != nil {
		t.Fatal(err)
	}
	if want := "press: enter\n  - waitFor: {text: built, nth: 2}\n"; !strings.Contains(response.Draft.Text, want) {
		t.Errorf("got:\n%swant it to have:\n%s", response.Draft.Text, want)
	}
}

func TestNoPartOfAWordCountsAsWritten(t *testing.T) {
	j := &journal{entries: []*entry{{node: step("submit", literal(`!curl -H "Key: sk-12.345"; sleep 600`))}}}
	for text, want := range map[string]bool{"sleep 600": true, "curl -H": true, "sk-12.345": true, "sleep 60": false, `curl -H "Key: sk-12.`: false, "345": false} {
		if j.wrote(text) != want {
			t.Errorf("wrote(%q) is %t", text, !want)
		}
	}
}

func TestWhatFollowsAKeyComesApartFromIt(t *testing.T) {
	i := startProgram(t, `stty raw -echo; printf took; while true; do dd bs=99 count=1 2>/dev/null | tr '\r' E; printf /; done`)
	if err := i.byHand(i.session.Load().Current(), []byte("\rb")); err != nil {
		t.Fatal(err)
	}
	if _, err := i.Send(t.Context(), Request{Actions: []Action{{Step: "waitFor: E/b/"}}}); err != nil {
		t.Error(err)
	}
}
