package terminal

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// patience only ends a test that has already failed.
const patience = 30 * time.Second

func startCommand(t *testing.T, cmd *exec.Cmd, o Options) *Session {
	t.Helper()
	if o.Size == (Size{}) {
		o.Size = Size{60, 10}
	}
	s, err := Start(cmd, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func shell(t *testing.T, script string) *Session {
	t.Helper()
	return startCommand(t, exec.Command("sh", "-c", script), Options{})
}

func waitForText(t *testing.T, s *Session, text string) {
	t.Helper()
	for timeout := time.After(patience); ; {
		exited := isClosed(s.Exited())
		screen, changed := s.Screen()
		if strings.Contains(screen.String(), text) {
			return
		}
		if !exited {
			select {
			case <-changed:
				continue
			case <-timeout:
			}
		}
		t.Fatalf("no %q in:\n%s", text, screen)
	}
}

func waitForExit(t *testing.T, s *Session) *Screen {
	t.Helper()
	select {
	case <-s.Exited():
	case <-time.After(patience):
		t.Fatal("the program did not exit")
	}
	screen, changed := s.Screen()
	<-changed
	return screen
}

func send(t *testing.T, s *Session, text string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	if err := errors.Join(s.Write([]byte(text)), s.Drain(ctx)); err != nil {
		t.Fatal(err)
	}
}

func TestExit(t *testing.T) {
	for script, code := range map[string]int{
		"seq 20000; echo last; exit 3":           3,
		"echo last >/dev/tty; kill -TERM $$":     143,
		"trap '' HUP; sleep 600 & echo last >&2": 0,
		`printf '\033[?2026hlast'`:               0,
	} {
		s := shell(t, script)
		if screen := waitForExit(t, s); !strings.Contains(screen.String(), "last") || s.ExitCode() != code {
			t.Errorf("%s: code %d, screen:\n%s", script, s.ExitCode(), screen)
		}
		if !errors.Is(s.Write([]byte("x")), ErrExited) || !errors.Is(s.Resize(Size{5, 5}), ErrExited) {
			t.Errorf("%s: input was taken after the exit", script)
		}
	}
}

func TestNoisyGrandchildDoesNotPutOffTheExit(t *testing.T) {
	s := shell(t, "trap '' HUP; yes & read line")
	waitForText(t, s, "y")
	send(t, s, "\r")
	waitForExit(t, s)
}

func TestCallbacksAndStderr(t *testing.T) {
	var stderr, output bytes.Buffer
	var last *Screen
	cmd := exec.Command("sh", "-c", "trap '' HUP; sleep 600 & printf out; printf err >&2")
	cmd.Stderr = &stderr
	s := startCommand(t, cmd, Options{OnOutput: func(p []byte) { output.Write(p) }, OnScreen: func(s *Screen) { last = s }})
	if screen := waitForExit(t, s); last != screen || output.String() != "out" || stderr.String() != "err" {
		t.Errorf("output %q, stderr %q, last screen reported: %v", &output, &stderr, last == screen)
	}
}

func TestUnfinishedFrameShows(t *testing.T) {
	waitForText(t, shell(t, `printf '\033[?2026hstuck'; sleep 600`), "stuck")
}

func TestResizeReachesTheProgram(t *testing.T) {
	s := shell(t, "stty size; read line; stty size; read line")
	waitForText(t, s, "10 60")
	if err := s.Resize(Size{33, 7}); err != nil {
		t.Fatal(err)
	}
	send(t, s, "\r")
	waitForText(t, s, "7 33")
	if s.Resize(Size{0, 7}) == nil {
		t.Error("a size of no columns was taken")
	}
}

func TestDrainKeepsWritesInSeparateReads(t *testing.T) {
	s := shell(t, `stty raw -echo; printf ready; while :; do dd bs=99 count=1 2>/dev/null; printf .; done`)
	waitForText(t, s, "ready")
	for _, key := range "abcdefghijklmnopqrst" {
		send(t, s, string(key))
	}
	waitForText(t, s, "a.b.c.d.e.f.g.h.i.j.k.l.m.n.o.p.q.r.s.t.")
}

func TestDrainWaitsForLongInput(t *testing.T) {
	// A byte that came early would be lost to head's buffer, or change the count.
	s := shell(t, `stty raw -echo; printf ready; head -c 300000 | wc -c | tr -d ' \n'; head -c 1`)
	waitForText(t, s, "ready")
	send(t, s, strings.Repeat("x", 300_000))
	send(t, s, "!")
	waitForText(t, s, "ready300000!")
}

func TestDrainAndAProgramThatDoesNotRead(t *testing.T) {
	s := shell(t, "sleep 600")
	send(t, s, "an unfinished line")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := errors.Join(s.Write([]byte("\r")), s.Drain(ctx)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("an unread line gave %v", err)
	}
}

func TestQueryFloodAndClose(t *testing.T) {
	s := shell(t, `stty raw -echo; yes "$(printf '\033[6n')" | head -n 60000; printf done; sleep 600`)
	waitForText(t, s, "done")
	s.input.mu.Lock()
	backlog := s.input.backlog
	s.input.mu.Unlock()
	if backlog > maxReplyBacklog+16 {
		t.Errorf("%d bytes of answers are queued", backlog)
	}
	s.Close()
	s.Close()
	if s.ExitCode() != 137 {
		t.Errorf("exit code %d", s.ExitCode())
	}
}

func TestBehindUntilOutputIsOnTheScreen(t *testing.T) {
	read, proceed := make(chan struct{}), make(chan struct{})
	s := startCommand(t, exec.Command("sh", "-c", `printf '\033[?2004h'; exec cat`), Options{OnOutput: func([]byte) { close(read); <-proceed }})
	<-read
	behind := s.Behind()
	if close(proceed); !behind {
		t.Error("output that was read and not yet shown did not count")
	}
	for end := time.Now().Add(patience); s.Behind(); time.Sleep(time.Millisecond) {
		if time.Now().After(end) {
			t.Fatal("it never caught up")
		}
	}
	if !s.Modes().BracketedPaste {
		t.Error("it has caught up, and lacks the mode that the program set")
	}
}

func TestBehindInsideAFrame(t *testing.T) {
	s := shell(t, `printf 'begun\033[?2026h held'; exec cat`)
	waitForText(t, s, "begun")
	for end := time.Now().Add(patience); s.Behind(); time.Sleep(time.Millisecond) {
		if time.Now().After(end) {
			t.Fatal("it never caught up")
		}
	}
	if screen, _ := s.Screen(); screen.Rows[0].String() != "begun held" {
		t.Errorf("it has caught up, and shows %q", screen.Rows[0])
	}
}
