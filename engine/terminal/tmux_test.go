package terminal

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var tmuxSize = Size{40, 12}

func TestAgreesWithTmux(t *testing.T) {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("tmux is not installed")
	}
	streams := map[string][]byte{
		"scrolling text": record(t, `seq 100; printf 'a\tb\t第一 café\n'; seq -s ' ' 60`),
		"terminfo": record(t, `seq 30; tput smcup; echo alt; tput rmcup; tput csr 2 8; tput cup 4 3; tput setaf 2; tput bold;
			echo green; tput il 2; tput dl 1; tput sgr0; tput smacs; echo lqqk; tput rmacs; seq 4; tput cup 0 0; tput ich 3; tput rev; echo x`),
		"tmux itself": record(t, `tmux -u -f /dev/null -S "$0" new 'seq 20; sleep 600' \; split-window -h 'echo 第一; tmux wait -S drawn; sleep 600' \
			\; wait drawn \; refresh-client \; run 'true' \; kill-server`),
	}
	// The inner tmux ends by clearing the screen, so stop short of that.
	inner := streams["tmux itself"]
	streams["tmux itself"] = inner[:max(bytes.LastIndex(inner, []byte("\x1b[2J")), 0)]
	for seed := range uint64(8) {
		streams[fmt.Sprint("random ", seed)] = randomOutput(seed)
	}
	for name, stream := range streams {
		t.Run(name, func(t *testing.T) {
			e := NewEmulator(tmuxSize, Dark, nil)
			_, _ = e.Write(stream)
			got, want := e.Screen(), showInTmux(t, stream)
			if summary(got) != summary(want) {
				t.Fatalf("got  %q\ntmux %q", summary(got), summary(want))
			}
			for y, row := range got.Rows {
				for x, cell := range row {
					if cell.Text != " " && cell != want.Rows[y][x] {
						t.Fatalf("cell %d,%d is %+v, in tmux %+v", x, y, cell, want.Rows[y][x])
					}
				}
			}
		})
	}
}

func tmuxEnv() []string {
	return []string{"PATH=" + os.Getenv("PATH"), "TERM=xterm-256color", "LC_ALL=C.UTF-8", "SHELL=/bin/sh"}
}

// shortTempDir is short enough for a socket's path.
func shortTempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "tmux")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// record gives a script's output. Its $0 is a free path for a socket.
func record(t *testing.T, script string) []byte {
	var output bytes.Buffer
	cmd := exec.Command("sh", "-c", script, filepath.Join(shortTempDir(t), "socket"))
	cmd.Env = tmuxEnv()
	waitForExit(t, startCommand(t, cmd, Options{Size: tmuxSize, OnOutput: func(p []byte) { output.Write(p) }}))
	return output.Bytes()
}

// randomOutput stays clear of what tmux does unlike xterm: editing in the last
// column, backspace in the first, and IL and DL, after which it keeps the column.
func randomOutput(seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	var output []byte
	for range 150 {
		n := random.IntN(5)
		edits := []string{
			fmt.Sprintf("\x1b[%d%c", n, "@ABCDEFGPSTXZd"[random.IntN(14)]),
			fmt.Sprintf("\x1b[%dK", n%3), fmt.Sprintf("\x1b[%d;%dr", n, 8+n),
			fmt.Sprintf("\x1b[%d;38;5;%d;48;2;0;0;%dm", n, 100+n, n), "\x1b[m",
			"\n", "\x1bM", "\x1bE", "\x1b7", "\x1b8", "z\b", "x\x1b[3b", "\x1b[4hin\x1b[4l",
			strings.Repeat("long ", 9) + "\r",
		}
		output = fmt.Appendf(output, "\x1b[%d;%dH%se\u0301%d", random.IntN(13), random.IntN(25), edits[random.IntN(len(edits))], n)
	}
	return output
}

// showInTmux gives tmux's screen, read back from a dump of text and SGR alone.
func showInTmux(t *testing.T, stream []byte) *Screen {
	dir := shortTempDir(t)
	if err := os.WriteFile(filepath.Join(dir, "stream"), append(stream, "\x1b]2;shown\a"...), 0o600); err != nil {
		t.Fatal(err)
	}
	tmux := func(args ...string) string {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		cmd := exec.CommandContext(ctx, "tmux", append([]string{"-u", "-f", os.DevNull, "-S", filepath.Join(dir, "socket")}, args...)...)
		cmd.Dir, cmd.Env = dir, tmuxEnv()
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("tmux %v: %v: %s", args, err, output)
		}
		return string(output)
	}
	tmux("new", "-d", "-x", fmt.Sprint(tmuxSize.Cols), "-y", fmt.Sprint(tmuxSize.Rows), "stty raw -echo; cat stream; sleep 600")
	defer tmux("kill-server")
	for start := time.Now(); tmux("display", "-p", "#{pane_title}") != "shown\n"; {
		if time.Since(start) > patience {
			t.Fatal("tmux did not reach the end of the stream")
		}
	}
	e := NewEmulator(tmuxSize, Dark, nil)
	feed(e, "␛)0"+strings.ReplaceAll(strings.TrimSuffix(tmux("capture-pane", "-p", "-e"), "\n"), "\n", "\r\n"))
	feed(e, strings.TrimSpace(tmux("display", "-p", "␛[#{e|+:#{cursor_y},1};#{e|+:#{cursor_x},1}H")))
	return e.Screen()
}
