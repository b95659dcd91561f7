// Package proc makes sure that no process outlives drive, and tells whether a
// process still has work to do.
package proc

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// watchdogScript learns of process groups on its input. That pipe closes
// however drive ends, SIGKILL included; it then kills the groups that are
// left, and whatever left its group but still carries this drive's mark.
// It looks again after a kill, since a process may have forked meanwhile.
const watchdogScript = `
groups=' '
while read -r change id; do
  case $change in
    +) groups="$groups$id " ;;
    -) groups="${groups%% $id *} ${groups#* $id }" ;;
  esac
done
for id in $groups; do kill -s KILL -- "-$id"; done
for look in 1 2 3 4 5; do
  files=$(grep -lsF -- "$1" /proc/[0-9]*/environ)
  [ -n "$files" ] || break
  for file in $files; do
    id=${file#/proc/}
    kill -s KILL "${id%/environ}"
  done
done`

var markPrefix = "DRIVE_OWNER=" + rand.Text()

var watchdog = sync.OnceValues(func() (io.Writer, error) {
	cmd := exec.Command("/bin/sh", "-c", watchdogScript, "drive-watchdog", markPrefix)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")} // Without the mark of an outer drive, it outlives this one.
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	return input, cmd.Start()
})

// Own has the process group that pid leads killed if drive ends before release is called.
func Own(pid int) (release func(), err error) {
	input, err := watchdog()
	if err == nil {
		_, err = fmt.Fprintln(input, "+", pid)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot watch over child processes: %w", err)
	}
	return sync.OnceFunc(func() { fmt.Fprintln(input, "-", pid) }), nil
}

// Mark is an environment entry that names a family of processes. Children
// inherit it, so it finds even those that left their process group.
type Mark string

// NewMark makes a mark that no other family has.
func NewMark() Mark {
	_, _ = watchdog() // It must run before a marked process does. Own reports its error.
	return Mark(markPrefix).Child()
}

// Child makes the mark of a new family inside m's.
func (m Mark) Child() Mark { return m + Mark(rand.Text()) }

// Kill ends every process that carries the mark, but for spare.
func (m Mark) Kill(spare ...int) {
	seen := map[int]bool{}
	for _, pid := range spare {
		seen[pid] = true
	}
	// A process may fork while it is being killed, so look until none is new.
	for found := true; found; {
		found = false
		for _, pid := range m.carriers() {
			if !seen[pid] {
				seen[pid], found = true, true
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	}
}
