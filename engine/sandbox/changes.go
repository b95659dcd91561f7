package sandbox

import (
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Snapshot is a digest of each file in a folder, by slash path.
type Snapshot map[string][sha256.Size]byte

// Snapshot digests every file and link outside .git.
func (f Folder) Snapshot() (Snapshot, error) {
	snapshot := Snapshot{}
	return snapshot, filepath.WalkDir(string(f), func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(string(f), path)
		switch {
		case err != nil:
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink:
			var target string
			target, err = os.Readlink(path)
			snapshot[name] = sha256.Sum256([]byte("\x00link to " + target))
		case entry.Type().IsRegular():
			snapshot[name], err = digest(path)
		}
		if errors.Is(err, fs.ErrNotExist) { // A running program has just deleted it.
			delete(snapshot, name)
			return nil
		}
		if errors.Is(err, fs.ErrPermission) && name != "." {
			snapshot[name] = sha256.Sum256([]byte("\x00unreadable"))
			return nil
		}
		return err
	})
}

func digest(path string) (sum [sha256.Size]byte, err error) {
	file, err := os.Open(path)
	if err != nil {
		return sum, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	hash.Sum(sum[:0])
	return sum, err
}

// ChangeKind is what happened to a file.
type ChangeKind string

// The things that can happen to a file.
const (
	Added    ChangeKind = "added"
	Modified ChangeKind = "modified"
	Deleted  ChangeKind = "deleted"
)

// Change is one file that differs between two snapshots.
type Change struct {
	Path string     `json:"path"`
	Kind ChangeKind `json:"change"`
}

// Since lists, by path, what changed from before to s.
func (s Snapshot) Since(before Snapshot) []Change {
	var changes []Change
	for name, sum := range s {
		if old, existed := before[name]; !existed {
			changes = append(changes, Change{name, Added})
		} else if old != sum {
			changes = append(changes, Change{name, Modified})
		}
	}
	for name := range before {
		if _, exists := s[name]; !exists {
			changes = append(changes, Change{name, Deleted})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes
}
