package proc

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestMain also plays the processes that the tests look at. Each ends with its input.
func TestMain(m *testing.M) {
	switch os.Getenv("PROC_TEST_ROLE") {
	case "":
		os.Exit(m.Run())
	case "owner":
		released, owned, marked := waiter(os.Stdin), waiter(os.Stdin), waiter(os.Stdin, string(NewMark()))
		release := must(Own(released.Process.Pid))
		must(Own(owned.Process.Pid))
		release()
		release()
		fmt.Println(released.Process.Pid, owned.Process.Pid, marked.Process.Pid)
	case "spinner":
		go func() {
			for {
				runtime.Gosched()
			}
		}()
		fmt.Println()
	case "threads":
		for range 16 {
			go func() { runtime.LockOSThread(); select {} }()
		}
		fmt.Println()
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// Keeps the main thread asleep, so that only another one can be busy.
func init() { runtime.LockOSThread() }

// waiter starts a process in a group of its own, which lives until input ends.
func waiter(input *os.File, env ...string) *exec.Cmd {
	cmd := exec.Command("cat")
	cmd.Stdin, cmd.Env, cmd.SysProcAttr = input, append([]string{}, env...), &syscall.SysProcAttr{Setsid: true}
	return must(cmd, cmd.Start())
}

// lifeline is input that ends with the test.
func lifeline(t testing.TB) *os.File {
	if !SeesWork {
		t.Skip("needs /proc")
	}
	r, w, err := os.Pipe()
	t.Cleanup(func() { r.Close(); w.Close() })
	return must(r, err)
}

func play(t testing.TB, role string, env ...string) (*os.Process, string) {
	cmd := exec.Command(must(os.Executable()))
	cmd.Stdin, cmd.Env = lifeline(t), slices.Concat(os.Environ(), env, []string{"PROC_TEST_ROLE=" + role})
	output := must(cmd.StdoutPipe())
	must(cmd, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	return cmd.Process, must(bufio.NewReader(output).ReadString('\n'))
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened that " + what)
		}
	}
}

// Memory is 0 for a process that is gone or waits to be reaped.
func alive(pid int) bool { return Memory(pid) > 0 }

func TestWatchdog(t *testing.T) {
	owner, pids := play(t, "owner")
	var released, owned, marked int
	must(fmt.Sscan(pids, &released, &owned, &marked))
	if !alive(owned) || !alive(marked) {
		t.Fatal("the children died before their owner")
	}
	_ = owner.Kill()
	eventually(t, "the children died", func() bool { return !alive(owned) && !alive(marked) })
	if !alive(released) {
		t.Error("a released group was killed")
	}
}

// An outer drive kills all that has its mark. The inner one's watchdog must be left to clean up.
func TestWatchdogLacksAnOuterMark(t *testing.T) {
	outer := NewMark()
	owner, pids := play(t, "owner", string(outer))
	var released, owned, marked int
	must(fmt.Sscan(pids, &released, &owned, &marked))
	if got := outer.carriers(); !slices.Equal(got, []int{owner.Pid}) {
		t.Errorf("%v carry the mark, want only %d", got, owner.Pid)
	}
	outer.Kill()
	eventually(t, "the children died", func() bool { return !alive(owned) && !alive(marked) })
}

func TestMarkKill(t *testing.T) {
	input, mark := lifeline(t), NewMark()
	marked := waiter(input, "LARGE="+strings.Repeat("x", 100<<10), string(mark.Child()))
	spared, stranger := waiter(input, string(mark)), waiter(input, string(NewMark()))
	eventually(t, "both carriers were seen", func() bool { return len(mark.carriers()) == 2 })
	mark.Kill(spared.Process.Pid)
	eventually(t, "the marked process died", func() bool { return !alive(marked.Process.Pid) })
	if !alive(stranger.Process.Pid) || !slices.Equal(mark.carriers(), []int{spared.Process.Pid}) {
		t.Error("too much was killed")
	}
}

func TestBusy(t *testing.T) {
	spinner, _ := play(t, "spinner")
	sleeper, _ := play(t, "threads")
	eventually(t, "only the spinner was busy", func() bool { return Busy(spinner.Pid) && !Busy(sleeper.Pid) })
	_ = spinner.Signal(syscall.SIGSTOP)
	eventually(t, "the spinner rested", func() bool { return !Busy(spinner.Pid) })
	if _ = spinner.Signal(syscall.SIGCONT); !Busy(spinner.Pid) {
		t.Error("the state is stale")
	}
	if Busy(-1) {
		t.Error("no process is busy")
	}
}

func TestReservePort(t *testing.T) {
	port := must(ReservePort())
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
}

func TestTail(t *testing.T) {
	var tail Tail
	for i := range 100_000 {
		fmt.Fprintln(&tail, "line", i)
	}
	if got := tail.LastLines(2); got != "line 99998\nline 99999" || len(tail.String()) > 2*tailLimit {
		t.Errorf("%d bytes, ending in %q", len(tail.String()), got)
	}
}

func BenchmarkBusy(b *testing.B) {
	sleeper, _ := play(b, "threads")
	eventually(b, "it slept", func() bool { return !Busy(sleeper.Pid) })
	for b.Loop() {
		Busy(sleeper.Pid)
	}
}

func BenchmarkMarkKill(b *testing.B) {
	for mark := NewMark(); b.Loop(); {
		mark.Kill()
	}
}
