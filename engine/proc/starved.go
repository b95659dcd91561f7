package proc

import (
	"fmt"
	"os"
	"time"
)

// Starved is how long a process's main thread has been ready to run without
// getting a core, or 0 where that cannot be read.
func Starved(pid int) time.Duration {
	var ran, waited time.Duration
	schedstat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", pid))
	_, _ = fmt.Sscanf(string(schedstat), "%d %d", &ran, &waited)
	return waited
}
