package terminal

import (
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// tty is a pseudo-terminal. Its slave side stays open here, so that the end of
// the program is not an I/O error and its unread input can be counted.
type tty struct{ master, slave *os.File }

func openTTY(size Size) (tty, error) {
	blocking, slave, err := pty.Open()
	if err != nil {
		return tty{}, fmt.Errorf("cannot open a terminal: %w", err)
	}
	// pty leaves its file in blocking mode, where deadlines and Close do not
	// wake a Read. A non-blocking duplicate joins Go's poller.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	_ = blocking.Close()
	if err != nil {
		_ = slave.Close()
		return tty{}, fmt.Errorf("cannot open a terminal: %w", err)
	}
	err = unix.SetNonblock(fd, true)
	t := tty{os.NewFile(uintptr(fd), blocking.Name()), slave}
	if err = errors.Join(err, t.resize(size)); err != nil {
		t.close()
		return tty{}, err
	}
	return t, nil
}

func (t tty) close() {
	_ = t.master.Close()
	_ = t.slave.Close()
}

func (t tty) resize(size Size) error {
	if min(size.Cols, size.Rows) < 1 || max(size.Cols, size.Rows) > math.MaxUint16 {
		return fmt.Errorf("a terminal cannot have the size %s", size)
	}
	// Through the master, pty would turn blocking mode back on.
	return pty.Setsize(t.slave, &pty.Winsize{Cols: uint16(size.Cols), Rows: uint16(size.Rows)})
}

// readReady reads output without waiting; 0 means that there is none.
func (t tty) readReady(p []byte) int {
	n, _ := withFD(t.master, func(fd int) (int, error) { return unix.Read(fd, p) })
	return max(n, 0)
}

func (t tty) hasOutput() bool {
	ready, _ := withFD(t.master, func(fd int) (int, error) {
		master := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		_, err := unix.Poll(master, 0)
		return int(master[0].Revents & unix.POLLIN), err
	})
	return ready != 0
}

// unreadInput counts the bytes that the program could read now. In canonical
// mode an unfinished line does not count.
func (t tty) unreadInput() (int, error) {
	return withFD(t.slave, func(fd int) (int, error) {
		// Linux moves input to the slave in the background, and finishes that
		// before it answers a poll.
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		return unix.IoctlGetInt(fd, inputQueueRequest)
	})
}

func withFD(file *os.File, call func(fd int) (int, error)) (n int, err error) {
	conn, err := file.SyscallConn()
	if err != nil {
		return 0, err
	}
	closed := conn.Control(func(fd uintptr) { n, err = call(int(fd)) })
	return n, errors.Join(closed, err)
}
