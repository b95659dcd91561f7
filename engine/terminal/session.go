package terminal

import (
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// frameTimeout is how long an unfinished frame may hold the screen.
	frameTimeout = time.Second
	// maxLastOutput is more than the kernel can hold when the program ends, and
	// keeps a noisy grandchild from putting off the exit.
	maxLastOutput = 256 << 10
	// stderrGrace is how long a grandchild may hold the caller's stderr open.
	stderrGrace = 250 * time.Millisecond
)

// Options sets up a Session. The callbacks may be nil; they run one at a time
// on the goroutine that reads the output, and must not call Close.
type Options struct {
	Size  Size
	Theme Theme
	// OnOutput gets the raw output, which is valid only during the call.
	OnOutput func([]byte)
	// OnScreen gets each new finished screen that the output leaves.
	OnScreen func(*Screen)
}

// Session is a program running in a terminal. It is safe for concurrent use,
// and must be closed.
type Session struct {
	cmd     *exec.Cmd
	options Options
	tty     tty
	input   inputQueue

	mu       sync.Mutex
	emulator *Emulator
	screen   *Screen
	changed  chan struct{}

	showing  atomic.Bool // set while output is on its way from the terminal to the screen
	reported *Screen     // the last one given to OnScreen

	ended     chan struct{} // closed once the process is reaped and the next two are set
	exitCode  int
	groupGone bool
	exited    chan struct{}

	workers sync.WaitGroup
	closing sync.Once
}

// Start runs cmd in a new session whose controlling terminal is its input and
// output, and also its stderr unless cmd has one.
func Start(cmd *exec.Cmd, o Options) (*Session, error) {
	t, err := openTTY(o.Size)
	if err != nil {
		return nil, err
	}
	cmd.Stdin, cmd.Stdout = t.slave, t.slave
	if cmd.Stderr == nil {
		cmd.Stderr = t.slave
	}
	if cmd.WaitDelay == 0 {
		cmd.WaitDelay = stderrGrace
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	attr := cmd.SysProcAttr
	attr.Setsid, attr.Setctty, attr.Ctty, attr.Setpgid = true, true, 0, false
	if err := cmd.Start(); err != nil {
		t.close()
		return nil, err
	}
	s := &Session{
		cmd: cmd, options: o, tty: t, input: inputQueue{wake: make(chan struct{}, 1)},
		changed: make(chan struct{}), ended: make(chan struct{}), exited: make(chan struct{}),
	}
	s.emulator = NewEmulator(o.Size, o.Theme, replyWriter{&s.input})
	s.screen = s.emulator.Screen()
	s.reported = s.screen
	s.workers.Go(s.wait)
	s.workers.Go(s.readOutput)
	s.workers.Go(s.writeInput)
	return s, nil
}

// Screen gives the current screen, and a channel that closes when there is a
// different one or the program has exited. After the exit it is always closed.
func (s *Session) Screen() (screen *Screen, changed <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.screen, s.changed
}

// Modes tells how the program wants its input encoded.
func (s *Session) Modes() Modes {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.emulator.Modes()
}

// Resize changes the terminal's size and tells the program. Until the program
// draws again, the screen is the old one cropped or padded.
func (s *Session) Resize(size Size) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if isClosed(s.ended) {
		return ErrExited
	}
	if err := s.tty.resize(size); err != nil {
		return err
	}
	s.emulator.Resize(size)
	s.publish()
	return nil
}

// Exited closes once the program has ended and its last output is on the screen.
func (s *Session) Exited() <-chan struct{} { return s.exited }

// ExitCode is the program's exit code, 128 plus the signal that ended it, or
// -1 while it runs.
func (s *Session) ExitCode() int {
	if !isClosed(s.ended) {
		return -1
	}
	return s.exitCode
}

// Pid is the id of the program's process, and of its group and session.
func (s *Session) Pid() int { return s.cmd.Process.Pid }

// Close kills the program's process group and waits for the program. The last
// screen stays readable. Further calls do nothing.
func (s *Session) Close() {
	s.closing.Do(func() {
		if !isClosed(s.ended) || !s.groupGone { // a vanished group's id may be reused
			_ = syscall.Kill(-s.Pid(), syscall.SIGKILL)
		}
		<-s.exited
		s.tty.close()
		s.workers.Wait()
	})
}

func (s *Session) wait() {
	_ = s.cmd.Wait() // ProcessState tells all that matters
	s.exitCode = s.cmd.ProcessState.ExitCode()
	if state := s.cmd.ProcessState; state != nil {
		if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			s.exitCode = 128 + int(status.Signal())
		}
	}
	s.groupGone = syscall.Kill(-s.Pid(), 0) != nil
	close(s.ended)
	_ = s.tty.master.SetReadDeadline(time.Now())
}

func (s *Session) readOutput() {
	buffer := make([]byte, 32<<10)
	s.readWhileRunning(buffer)
	<-s.ended
	for total := 0; total < maxLastOutput; {
		n := s.tty.readReady(buffer)
		if n == 0 {
			break
		}
		s.show(buffer[:n])
		total += n
	}
	s.update((*Emulator).EndFrame)
	s.mu.Lock()
	close(s.exited)
	close(s.changed)
	s.mu.Unlock()
}

func (s *Session) readWhileRunning(buffer []byte) {
	timedFrame := 0
	// The deadline is set before ended is checked, so wait's cannot be lost.
	for !isClosed(s.ended) {
		switch err := s.showNext(buffer); {
		case err == nil:
		case errors.Is(err, os.ErrDeadlineExceeded):
			// If it was this process that stalled, the frame's end is waiting.
			s.finishFrame(buffer, timedFrame)
		default:
			return
		}
		if frame := s.openFrame(); frame != timedFrame {
			var deadline time.Time
			if timedFrame = frame; frame != 0 {
				deadline = time.Now().Add(frameTimeout)
			}
			_ = s.tty.master.SetReadDeadline(deadline)
		}
	}
}

// showNext waits for output and shows it.
func (s *Session) showNext(buffer []byte) error {
	conn, err := s.tty.master.SyscallConn()
	if err != nil {
		return err
	}
	defer s.showing.Store(false)
	var n int
	if waitErr := conn.Read(func(fd uintptr) bool {
		s.showing.Store(true) // Before the read, so that Behind misses nothing.
		n, err = syscall.Read(int(fd), buffer)
		done := !errors.Is(err, syscall.EAGAIN)
		s.showing.Store(done)
		return done
	}); waitErr != nil {
		return waitErr
	}
	if n > 0 {
		s.show(buffer[:n])
	} else if !errors.Is(err, syscall.EINTR) {
		return cmp.Or(err, io.EOF)
	}
	return nil
}

// Behind reports whether the program has written something that Screen and Modes do not have yet.
// That includes the start of a frame that is still open.
func (s *Session) Behind() bool {
	// Output passes through these in this order, so none slips between two of the looks.
	pending := s.tty.hasOutput() || s.showing.Load() || s.openFrame() != 0 || isClosed(s.ended)
	return pending && !isClosed(s.exited)
}

// finishFrame ends an overdue frame, by force unless waiting output ends it.
func (s *Session) finishFrame(buffer []byte, frame int) {
	for total := 0; frame != 0 && s.openFrame() == frame; {
		n := s.tty.readReady(buffer)
		if n > 0 {
			s.show(buffer[:n])
		}
		if total += n; n == 0 || total > maxLastOutput {
			s.update((*Emulator).EndFrame)
		}
	}
}

// openFrame is the number of the frame being drawn, or 0.
func (s *Session) openFrame() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.emulator.inFrame {
		return 0
	}
	return s.emulator.frames
}

func (s *Session) show(output []byte) {
	if s.options.OnOutput != nil {
		s.options.OnOutput(output)
	}
	s.update(func(e *Emulator) { _, _ = e.Write(output) })
}

// update changes the emulator, from the reader, and announces the result.
func (s *Session) update(change func(*Emulator)) {
	s.mu.Lock()
	change(s.emulator)
	s.publish()
	screen := s.screen
	s.mu.Unlock()
	if screen != s.reported && s.options.OnScreen != nil {
		s.reported = screen
		s.options.OnScreen(screen)
	}
}

// publish wakes those who wait if the screen has changed. It needs s.mu.
func (s *Session) publish() {
	if screen := s.emulator.Screen(); screen != s.screen {
		s.screen = screen
		close(s.changed)
		s.changed = make(chan struct{})
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
