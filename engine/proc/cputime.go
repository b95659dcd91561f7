package proc

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// Starved is how long a process's main thread has been ready to run without
// getting a core, or 0 where that cannot be read.
func Starved(pid int) time.Duration {
	var ran, waited time.Duration
	schedstat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", pid))
	_, _ = fmt.Sscanf(string(schedstat), "%d %d", &ran, &waited)
	return waited
}

// Worked is the CPU time that all threads of a process have used, or 0 where that cannot be read.
func Worked(pid int) time.Duration {
	// The id of a process's CPU clock, as clock_getcpuclockid makes it on Linux.
	const schedClock = 2
	var used unix.Timespec
	if !SeesWork || unix.ClockGettime(int32(^pid<<3|schedClock), &used) != nil {
		return 0
	}
	return time.Duration(used.Nano())
}
