// Package sandbox makes the sealed folders and environment that a scenario runs in.
package sandbox

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"

	"drive/engine/proc"
)

// StandIn takes the place of a sandbox's root in goldens. Every root has its
// length, so a path wraps at the same place on every machine.
const StandIn = "/tmp/drive-000000000000000000000000"

const (
	namePrefix   = "drive-"
	randomLength = 8
	// lockName proves that drive made a folder, and is locked while it is in use.
	lockName = ".drive-sandbox"
)

// Sandbox is a private home folder with a project in it.
type Sandbox struct {
	Root, Home, Project string
	// Private holds drive's own files, out of the project's sight.
	Private string

	mark  proc.Mark
	lock  *flock.Flock
	guard *guard
}

// New makes an empty sandbox in the system's temporary folder.
func New() (*Sandbox, error) { return Around("", "") }

// Around makes a sandbox whose home, and the project in it, are the caller's folders, which Close leaves.
// Without them it is New.
func Around(home, project string) (*Sandbox, error) {
	parent, err := parentFolder()
	if err != nil {
		return nil, err
	}
	root := filepath.Join(parent, namePrefix+strings.ToLower(rand.Text()[:randomLength]))
	root += strings.Repeat("0", len(StandIn)-len(root))
	if err := os.Mkdir(root, 0o700); err != nil {
		return nil, err
	}
	if home == "" {
		home, project = filepath.Join(root, "home"), filepath.Join(root, "home", "project")
	}
	s := &Sandbox{Root: root, Home: home, Project: project, Private: filepath.Join(root, "private"), mark: proc.NewMark()}
	if err := s.open(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Sandbox) open() (err error) {
	// The lock gets its name only once it is held, so a sweep never finds it free.
	pending := filepath.Join(s.Root, lockName+".new")
	s.lock = flock.New(pending)
	if err := s.lock.Lock(); err != nil {
		return err
	}
	if err := os.Rename(pending, filepath.Join(s.Root, lockName)); err != nil {
		return err
	}
	if s.guard, err = startGuard(); err != nil {
		return err
	}
	return s.makeFolders()
}

func (s *Sandbox) makeFolders() error {
	return errors.Join(os.MkdirAll(s.Project, 0o755), os.MkdirAll(s.temp(), 0o755), os.MkdirAll(s.Private, 0o755))
}

func (s *Sandbox) temp() string { return filepath.Join(s.Root, "tmp") }

// plainPath is an absolute path that takes one cell a byte, and wraps nowhere but at its punctuation.
var plainPath = regexp.MustCompile(`^/[!-~]*$`)

// parentFolder is $TMPDIR, or /tmp if a root there would not take the same room on a screen as StandIn.
func parentFolder() (string, error) {
	parent, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil || !plainPath.MatchString(parent) || len(parent)+1+len(namePrefix)+randomLength > len(StandIn) {
		return filepath.EvalSymlinks("/tmp")
	}
	return parent, nil
}

// Spellings are the ways in which a screen may show what is random in the
// root: whole, or cut short. The longest comes first.
func (s *Sandbox) Spellings() []string {
	spellings, start := []string{s.Root}, len(filepath.Join(filepath.Dir(s.Root), namePrefix))
	for end := start + randomLength; end > start; end-- {
		spellings = append(spellings, s.Root[:end])
	}
	return spellings
}

// Random is the part of the root that differs between sandboxes. StandIn has zeros there.
func (s *Sandbox) Random() string { return filepath.Base(s.Root)[len(namePrefix):][:randomLength] }

// NewMark is for a family of processes that can be ended by itself, and ends with the sandbox's.
func (s *Sandbox) NewMark() proc.Mark { return s.mark.Child() }

// Reset empties the sandbox for another scenario, and ends its processes but for spare.
func (s *Sandbox) Reset(spare int) error {
	s.mark.Kill(spare)
	s.guard.forget()
	return errors.Join(RemoveAll(s.Home), RemoveAll(s.temp()), RemoveAll(s.Private), s.makeFolders())
}

// Close ends the sandbox's processes and deletes it.
func (s *Sandbox) Close() {
	s.stop()
	removeRoot(s.Root)
	_ = s.lock.Close()
}

// Keep ends the sandbox's processes and leaves its files for good.
func (s *Sandbox) Keep() {
	s.stop()
	_ = os.Remove(filepath.Join(s.Root, lockName))
	_ = s.lock.Close()
}

func (s *Sandbox) stop() {
	s.mark.Kill()
	if s.guard != nil {
		s.guard.close()
	}
}

// Sweep deletes the sandboxes of drives that ended without cleaning up.
func Sweep() {
	parent, err := parentFolder()
	if err != nil {
		return
	}
	locks, _ := fs.Glob(os.DirFS(parent), namePrefix+"*/"+lockName)
	for _, name := range locks {
		root := filepath.Join(parent, filepath.Dir(name))
		if info, err := os.Lstat(root); err != nil || !info.IsDir() || len(root) != len(StandIn) {
			continue
		}
		lock := flock.New(filepath.Join(root, lockName), flock.SetFlag(os.O_RDWR))
		// Keep frees the lock too, but removes its name first.
		if free, _ := lock.TryLock(); free && Folder(root).Has(lockName) {
			removeRoot(root)
		}
		_ = lock.Close()
	}
}

// removeRoot deletes the lock last, so that the next run sweeps up whatever stays.
func removeRoot(root string) {
	entries, err := os.ReadDir(root)
	for _, entry := range entries {
		if entry.Name() != lockName {
			err = errors.Join(err, RemoveAll(filepath.Join(root, entry.Name())))
		}
	}
	if err == nil {
		_ = os.RemoveAll(root)
	}
}

// RemoveAll is os.RemoveAll, but also removes folders that a scenario made read-only.
func RemoveAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}

// Inherited finds the first of names in a folder above the home, or "".
func (s *Sandbox) Inherited(names []string) string {
	for dir := filepath.Dir(s.Home); ; dir = filepath.Dir(dir) {
		for _, name := range names {
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				return filepath.Join(dir, name)
			}
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}
