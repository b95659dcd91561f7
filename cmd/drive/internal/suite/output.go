package suite

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"drive/engine"
)

// Output is the folder for a run's pictures and logs.
type Output struct {
	dir  string
	lock *flock.Flock

	mu   sync.Mutex
	used map[string]int
}

// OpenOutput takes the folder or, while another drive has it, a numbered folder inside it.
func OpenOutput(dir string) (*Output, error) {
	for n, candidate := 2, dir; ; n, candidate = n+1, filepath.Join(dir, fmt.Sprintf("run-%d", n)) {
		lock := flock.New(filepath.Join(candidate, ".drive-lock"))
		err := os.MkdirAll(candidate, 0o755)
		var free bool
		if err == nil {
			free, err = lock.TryLock()
		}
		if err != nil {
			return nil, fmt.Errorf("results cannot be written to %s (%w). Name another folder with -out.", dir, err)
		}
		if free {
			return &Output{dir: candidate, lock: lock, used: map[string]int{}}, nil
		}
	}
}

// Folder is the place for one run of a scenario, without what an earlier drive left there about a failure.
func (o *Output) Folder(plan *engine.Plan) string {
	o.mu.Lock()
	name := id(plan)
	o.used[name]++
	if n := o.used[name]; n > 1 {
		name = fmt.Sprintf("%s.%d", name, n)
	}
	o.mu.Unlock()
	folder := filepath.Join(o.dir, name)
	for _, pattern := range engine.FailureFiles {
		stale, _ := fs.Glob(os.DirFS(folder), pattern)
		for _, file := range stale {
			_ = os.Remove(filepath.Join(folder, file))
		}
	}
	return folder
}

// Close lets another drive have the folder.
func (o *Output) Close() { _ = o.lock.Close() }
