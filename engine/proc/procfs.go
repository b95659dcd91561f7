package proc

import (
	"bytes"
	"fmt"
	"iter"
	"os"
	"runtime"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// SeesWork reports whether Busy can tell on this system.
const SeesWork = runtime.GOOS == "linux"

// Busy reports whether a thread of the process is running, or waiting for a
// core or the disk. Unlike silence, this means the same on a loaded machine.
func Busy(pid int) bool {
	process := strconv.Itoa(pid)
	tasks := "/proc/" + process + "/task/"
	if threadBusy(tasks, process) { // It is mostly the main thread, which saves listing the others.
		return true
	}
	for _, thread := range numbered(tasks) {
		if thread != process && threadBusy(tasks, thread) {
			return true
		}
	}
	return false
}

// compilerThread names the threads on which Bun makes hot code faster. They
// run for long after a start, and nothing ever waits for them.
var compilerThread = []byte("(JITWorker")

// statFiles keeps threads' stat files open, by thread id, since opening one
// costs twice as much as reading it. All are closed a second after the first.
var statFiles struct {
	sync.Mutex
	open map[string]int
}

func closeStatFiles() {
	statFiles.Lock()
	defer statFiles.Unlock()
	for _, file := range statFiles.open {
		_ = unix.Close(file)
	}
	statFiles.open = nil
}

func threadBusy(tasks, thread string) bool {
	statFiles.Lock()
	defer statFiles.Unlock()
	if statFiles.open == nil {
		statFiles.open = map[string]int{}
		time.AfterFunc(time.Second, closeStatFiles)
	}
	file, known := statFiles.open[thread]
	if !known {
		var err error
		if file, err = unix.Open(tasks+thread+"/stat", unix.O_RDONLY|unix.O_CLOEXEC, 0); err != nil {
			return false
		}
		statFiles.open[thread] = file
	}
	var stat [64]byte
	n, _ := unix.Pread(file, stat[:], 0)
	// The state follows the thread's name, which has at most 15 bytes and stands in parentheses.
	if end := bytes.LastIndexByte(stat[:], ')'); end >= 0 && end+2 < n && !bytes.Contains(stat[:end], compilerThread) {
		return stat[end+2] == 'R' || stat[end+2] == 'D'
	}
	return false
}

// Memory is the bytes that a process holds in RAM, or 0 where that cannot be read.
func Memory(pid int) int64 {
	var size, resident int64
	statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, _ = fmt.Sscan(string(statm), &size, &resident)
	return resident * int64(os.Getpagesize())
}

func (m Mark) carriers() []int {
	var pids []int
	env, mark := make([]byte, 16<<10), []byte(m)
	for all, name := range numbered("/proc") {
		file, err := unix.Openat(all, name+"/environ", unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err != nil {
			continue
		}
		n, _ := unix.Pread(file, env, 0)
		for n == len(env) {
			env = make([]byte, 4*len(env))
			n, _ = unix.Pread(file, env, 0)
		}
		_ = unix.Close(file)
		if n > 0 && bytes.Contains(env[:n], mark) {
			pid, _ := strconv.Atoi(name)
			pids = append(pids, pid)
		}
	}
	return pids
}

// numbered yields a folder's descriptor with each name in it that is a number.
// It goes around package os, whose files cost twice the system calls.
func numbered(folder string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		dir, err := unix.Open(folder, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return
		}
		defer unix.Close(dir)
		var entries [2048]byte
		for {
			n, _ := unix.ReadDirent(dir, entries[:])
			if n <= 0 {
				return
			}
			_, _, names := unix.ParseDirent(entries[:n], -1, make([]string, 0, 64))
			for _, name := range names {
				if '0' <= name[0] && name[0] <= '9' && !yield(dir, name) {
					return
				}
			}
		}
	}
}

// Family lists a process and, where the system tells, those that it and they have started from their main threads.
func Family(pid int) []int {
	family := []int{pid}
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", pid))
	for child := range bytes.FieldsSeq(children) {
		id, _ := strconv.Atoi(string(child))
		family = append(family, Family(id)...)
	}
	return family
}
