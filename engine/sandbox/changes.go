package sandbox

import (
	"crypto/sha256"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Snapshot is a digest of each file in a folder, by slash path.
type Snapshot map[string][sha256.Size]byte

// Snapshot digests every file and link outside .git.
func (f Folder) Snapshot() (Snapshot, error) {
	files, snapshot := os.DirFS(string(f)), Snapshot{}
	return snapshot, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink:
			target, err := fs.ReadLink(files, name)
			snapshot[name] = sha256.Sum256([]byte(target))
			return err
		case entry.Type().IsRegular():
			snapshot[name], err = digest(files, name)
		}
		return err
	})
}

func digest(files fs.FS, name string) (sum [sha256.Size]byte, err error) {
	file, err := files.Open(name)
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
