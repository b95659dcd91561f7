package sandbox

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/sys/unix"
)

func TestSnapshotPassesOverWhatCannotBeRead(t *testing.T) {
	dir := tree(t, map[string]string{"a": "locked", "b/c": "locked", "d": "open"})
	check(os.Chmod(filepath.Join(dir, "a"), 0))
	check(os.Chmod(filepath.Join(dir, "b"), 0))
	defer func() { check(RemoveAll(dir)) }()
	if os.Getuid() == 0 { // Root reads everything, so this thread reads as nobody.
		check(os.Chmod(filepath.Dir(filepath.Dir(dir)), 0o755))
		runtime.LockOSThread()
		check(unix.Setfsuid(65534))
		defer func() { check(unix.Setfsuid(0)) }()
	}
	want := []Change{{"a", Added}, {"b", Added}, {"d", Added}}
	if got := must(Folder(dir).Snapshot()).Since(nil); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
