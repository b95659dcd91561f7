//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"drive/engine/proc"
)

// cost is what one run of drive took.
type cost struct {
	wall time.Duration
	// own is drive's CPU time, and total includes that of everything it started.
	own, total time.Duration
	// peak is drive's most memory in MB, and largest that of the largest process.
	peak, largest float64
}

var highWater = regexp.MustCompile(`VmHWM:\s*(\d+)`)

// measure runs bin/drive, as users get it, in a folder.
func measure(b *testing.B, dir string, args ...string) (c cost) {
	b.Helper()
	binary, _ := filepath.Abs("../../bin/drive")
	var output bytes.Buffer
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
	start := time.Now()
	if err := cmd.Start(); err != nil {
		b.Fatalf(`%v; run "make bench"`, err)
	}
	// Until it is reaped, a process's own time can be read apart from its children's.
	pid, ended := cmd.Process.Pid, make(chan error, 1)
	go func() { ended <- unix.Waitid(unix.P_PID, pid, nil, unix.WEXITED|unix.WNOWAIT, nil) }()
	for c.wall == 0 {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		if match := highWater.FindSubmatch(status); match != nil {
			kilobytes, _ := strconv.ParseFloat(string(match[1]), 64)
			c.peak = kilobytes / 1024
		}
		select {
		case err := <-ended:
			if err != nil {
				b.Fatal(err)
			}
			c.wall, c.own = time.Since(start), proc.Worked(pid)
		case <-time.After(20 * time.Millisecond):
		}
	}
	if err := cmd.Wait(); err != nil {
		b.Fatalf("%v\n%s", err, &output)
	}
	c.total = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	c.largest = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	return c
}

// suiteOf makes a folder with so many copies of a scenario and, if golden is set, of its goldens.
func suiteOf(b *testing.B, count int, text string, golden bool) string {
	b.Helper()
	dir := b.TempDir()
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	check(os.Mkdir(filepath.Join(dir, "scenarios"), 0o755))
	for i := range count {
		check(os.WriteFile(filepath.Join(dir, "scenarios", strconv.Itoa(i)+".yaml"), []byte(text), 0o644))
		if golden && i == 0 {
			measure(b, dir, "test", "-update")
		} else if golden {
			check(os.CopyFS(filepath.Join(dir, "golden", strconv.Itoa(i)), os.DirFS(filepath.Join(dir, "golden", "0"))))
		}
	}
	return dir
}
