package engine_test

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"drive/engine"
	"drive/engine/render"
	"drive/engine/terminal"
	"drive/scenario"
	"drive/steps"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// desk is a person's terminal, which answers queries as a real one does.
type desk struct {
	*testing.T
	keyboard, tty *os.File
	mu            sync.Mutex
	emulator      *terminal.Emulator
}

func newDesk(t *testing.T) *desk {
	keyboard, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tty.Close(); keyboard.Close() })
	d := &desk{T: t, keyboard: keyboard, tty: tty, emulator: terminal.NewEmulator(terminal.Size{}, terminal.Dark, keyboard)}
	d.resize(70, 10)
	go func() {
		for buffer := make([]byte, 4096); ; {
			n, err := keyboard.Read(buffer)
			if err != nil {
				return
			}
			d.mu.Lock()
			_, _ = d.emulator.Write(buffer[:n])
			d.mu.Unlock()
		}
	}()
	return d
}

func (d *desk) resize(cols, rows int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.emulator.Resize(terminal.Size{Cols: cols, Rows: rows})
	if err := pty.Setsize(d.tty, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}); err != nil {
		d.Fatal(err)
	}
}

func (d *desk) await(text string, modes terminal.Modes) {
	d.Helper()
	for end := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		d.mu.Lock()
		screen, got := d.emulator.Screen().String(), d.emulator.Modes()
		d.mu.Unlock()
		if strings.Contains(screen, text) && got == modes {
			return
		}
		if time.Now().After(end) {
			d.Fatalf("want %q and %+v, but there are %+v and:\n%s", text, modes, got, screen)
		}
	}
}

func TestByHand(t *testing.T) {
	d := newDesk(t)
	must(d.tty.WriteString("the shell's prompt"))
	before := must(term.GetState(int(d.tty.Fd())))
	mirror := must(engine.NewMirror(d.tty, d.tty))
	mirror.ByHand = (*engine.TUI).Input
	hide := must(mirror.Show(t.Context()))
	defer hide()

	plan := must(steps.Language().Plans(write(t, `
viewport: 70x10
program: stty raw -echo; printf '\033[?1002h\033[?1006h\033[?2004h\033[>1u\033[5n'; exec cat -v
steps: [waitForIdle]`), scenario.Inputs{}))[0]
	plan.Header.Record = scenario.NewRecord(true, true)
	plan.Header.Record.Format = "gif"
	b, err := engine.Open(t.Context(), plan, engine.Options{Renderer: must(render.New(nil)), Stage: engine.Stage{Mirror: mirror}})
	t.Cleanup(func() { b.Close(false) })
	if err != nil {
		t.Fatal(err)
	}
	tui, modes := must(b.TUI()), terminal.Modes{Mouse: terminal.TrackDrags, SGRMouse: true, BracketedPaste: true, KittyFlags: 1}
	d.await("^[[0n", modes)
	must(d.keyboard.WriteString("hi\r\x03\x1b[<0;5;3M"))
	d.await("^[[0nhi^M^C^[[<0;5;3M", modes)
	if answers := strings.Count(tui.Screen().String(), "[0n"); answers != 1 {
		t.Errorf("the query was answered %d times", answers)
	}
	d.resize(50, 8)
	if err := b.Poll(t.Context(), func() error {
		if tui.Screen().Size != (terminal.Size{Cols: 50, Rows: 8}) {
			return engine.NotYetf("the TUI has not followed.")
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}

	folder := t.TempDir()
	video := must(tui.FinishRecording(t.Context(), folder))
	if must(os.Stat(video)).Size() == 0 || must(tui.FinishRecording(t.Context(), folder)) != video {
		t.Errorf("%s is empty, or was made again", video)
	}
	kept := string(must(os.ReadFile(strings.TrimSuffix(video, "gif") + "cast")))
	for text, want := range map[string]int{`"k"`: 1, `"k","ctrl+c"`: 1, `"p","down 4 2"`: 1, `"r","50x8"`: 1, `"lead":"180ms","linger":"700ms","motion":"500ms","curve":0.06`: 1} {
		if strings.Count(kept, text) != want {
			t.Errorf("want %s %d times in:\n%s", text, want, kept)
		}
	}
	must(d.keyboard.WriteString("on"))
	d.await("3Mon", modes)

	if err := b.OpenTUI(t.Context(), engine.TUIOptions{Name: "big", Viewport: &scenario.Viewport{Cols: 90, Rows: 9}, Record: &scenario.Record{}}); err != nil {
		t.Fatal(err)
	}
	d.await("Enlarge this window to 90x9", modes)
	if _, err := must(b.TUI()).FinishRecording(t.Context(), folder); !errors.Is(err, engine.ErrNotRecorded) {
		t.Error(err)
	}

	hide()
	d.await("the shell's prompt", terminal.Modes{})
	if !reflect.DeepEqual(must(term.GetState(int(d.tty.Fd()))), before) {
		t.Error("the terminal's settings are not as they were")
	}
}

func TestGestures(t *testing.T) {
	var reader engine.GestureReader
	for _, c := range [][2]string{
		{"a 日\r\x7f\x1b", "a| |日|enter|backspace|escape"},
		{"\x10\x1b[A\x1bOB\x1b[Z\x1b[1;5C\x1bx\x1b[27u\x1b[13;2u\x1b[27;5;13~", "ctrl+p|up|down|shift+tab|ctrl+right|alt+x|escape|shift+enter|ctrl+enter"},
		{"\x1b[<2;1;2M\x1b[<2;1;2m\x1b[<35;9;9M\x1b[<65;1;1M\x1b[M #$\x1b[I", "1 3 0,1|2 3 0,1|0 0 8,8|3 5 0,0|1 1 2,3|"},
		{"\x1b[200~one\r", "|one\r"},
		{"two\x1b[201~\r\x1b[1", "two|enter|"},
	} {
		var got []string
		var raw strings.Builder
		for _, g := range reader.Read(c[0]) {
			if raw.WriteString(g.Raw); g.Key != nil {
				g.Text = g.Key.String()
			} else if m := g.Mouse; m != nil {
				g.Text = fmt.Sprintf("%d %d %d,%d", m.Action, m.Button, m.X, m.Y)
			}
			got = append(got, g.Text)
		}
		if strings.Join(got, "|") != c[1] || raw.String() != c[0] {
			t.Errorf("%q: %q, want %q", c[0], got, c[1])
		}
	}
}
