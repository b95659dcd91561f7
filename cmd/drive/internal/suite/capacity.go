package suite

import (
	"runtime"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// scenarioMemory covers a server that is about to be recycled, a TUI, and some room.
const scenarioMemory = 1 << 30

// DefaultParallel is how many scenarios this machine, or this container, can run at once.
func DefaultParallel() int {
	memory, _ := memlimit.FromSystem()
	if limit, err := memlimit.FromCgroup(); err == nil {
		memory = min(memory, limit)
	}
	return parallelFor(runtime.GOMAXPROCS(0), memory) // GOMAXPROCS knows a container's share of the cores.
}

func parallelFor(cores int, memory uint64) int {
	return max(1, min(cores, int(memory/scenarioMemory)))
}
