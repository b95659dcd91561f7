package proc

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"strconv"
)

// SeesWork reports whether Busy can tell on this system.
const SeesWork = runtime.GOOS == "linux"

// Busy reports whether a thread of the process is running, or waiting for a
// core or the disk. Unlike silence, this means the same on a loaded machine.
func Busy(pid int) bool {
	tasks := fmt.Sprintf("/proc/%d/task/", pid)
	for _, thread := range numbered(tasks) {
		if state := threadState(tasks + strconv.Itoa(thread) + "/stat"); state == 'R' || state == 'D' {
			return true
		}
	}
	return false
}

func threadState(statFile string) byte {
	stat, _ := os.ReadFile(statFile)
	// The state follows the thread's name, which stands in parentheses.
	if end := bytes.LastIndexByte(stat, ')'); end >= 0 && end+2 < len(stat) {
		return stat[end+2]
	}
	return 0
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
	for _, pid := range numbered("/proc") {
		if env, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid)); bytes.Contains(env, []byte(m)) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func numbered(dir string) []int {
	entries, _ := os.ReadDir(dir)
	var ids []int
	for _, entry := range entries {
		if id, err := strconv.Atoi(entry.Name()); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}
