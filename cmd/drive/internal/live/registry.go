// Package live keeps an OpenCode running between commands, does steps on it, and
// writes down what was done as a scenario.
package live

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"drive/engine/sandbox"
)

const (
	// format is the version of a record, and of what its instance speaks on its socket.
	format   = 1
	idLength = 8
	// maxSocketPath is macOS's limit, which is the lower one.
	maxSocketPath = 103

	recordFile, lockFile, socketFile = "instance.json", "lock", "socket"
	projectFolder                    = "files"
)

var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// Registry is the user's private folder of instances. Each has a folder with a random name in it,
// so no name that a user gives is ever part of a path there.
type Registry struct{ dir string }

// OpenRegistry makes the folder, or makes sure that nobody else can use the one that is there.
func OpenRegistry() (*Registry, error) {
	name := fmt.Sprintf("drive-live-%d", os.Getuid())
	parent, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil || !filepath.IsAbs(parent) || len(filepath.Join(parent, name, socketFile))+1+idLength > maxSocketPath {
		if parent, err = filepath.EvalSymlinks("/tmp"); err != nil {
			return nil, err
		}
	}
	dir := filepath.Join(parent, name)
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() || info.Mode().Perm()&0o077 != 0 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return nil, fmt.Errorf("%s is where drive keeps its instances, but it is not a folder that only you can use. Remove it, or set TMPDIR to another folder.", dir)
	}
	return &Registry{dir}, nil
}

// Media is the folder for pictures and videos. Nothing deletes them.
func (r *Registry) Media() (string, error) {
	return filepath.Abs(cmp.Or(os.Getenv("OPENCODE_DRIVE_MEDIA_DIR"), filepath.Join(r.dir, "media")))
}

// Entry is one instance in the registry: prepared, running or ended.
type Entry struct {
	Format  int       `json:"driveInstance"`
	Name    string    `json:"name"`
	Started time.Time `json:"started,omitzero"`
	Pid     int       `json:"pid,omitempty"`
	Visible bool      `json:"visible,omitempty"`
	// Ending says why it ended, if it had the time to.
	Ending string `json:"ending,omitempty"`
	// Running is set if a process holds its lock, which the system frees however that process ends.
	Running bool `json:"-"`

	dir string
}

// Home is the instance's home folder.
func (e *Entry) Home() string { return filepath.Join(e.dir, "home") }

// Project is the folder that its OpenCode works in.
func (e *Entry) Project() string { return filepath.Join(e.Home(), projectFolder) }

func (e *Entry) prepared() bool { return e.Started.IsZero() }

func (e *Entry) lock() *flock.Flock { return flock.New(filepath.Join(e.dir, lockFile)) }

func (e *Entry) write() error {
	data, _ := json.Marshal(e)
	return renameio.WriteFile(filepath.Join(e.dir, recordFile), data, 0o600)
}

// with gives use the entries of that name, or all for "", oldest first. No other drive looks or changes meanwhile.
func (r *Registry) with(name string, use func([]*Entry) error) error {
	if name != "" && !validName.MatchString(name) {
		return fmt.Errorf("%q cannot be the name of an instance. Use up to 64 letters, digits, dots, - and _, and start with a letter or digit.", name)
	}
	lock := flock.New(filepath.Join(r.dir, lockFile))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	folders, err := os.ReadDir(r.dir)
	if err != nil {
		return err
	}
	var entries []*Entry
	for _, folder := range folders {
		e := &Entry{dir: filepath.Join(r.dir, folder.Name())}
		if !folder.IsDir() || len(folder.Name()) != idLength {
			continue
		}
		if data, _ := sandbox.Folder(e.dir).Read(recordFile); json.Unmarshal(data, e) != nil || e.Format < 1 || name != "" && e.Name != name {
			continue
		}
		if e.Format > format {
			return fmt.Errorf("the instance %q was made by a newer drive. Use that one.", e.Name)
		}
		probe := e.lock()
		free, err := probe.TryLock()
		if err = errors.Join(err, probe.Close()); err != nil {
			return err
		}
		e.Running, entries = !free, append(entries, e)
	}
	slices.SortFunc(entries, func(a, b *Entry) int { return a.Started.Compare(b.Started) })
	return use(entries)
}

// prepare gives the entry that waits for a start under that name, or a new one.
func (r *Registry) prepare(name string, named []*Entry) (e *Entry, fresh bool, err error) {
	if slices.ContainsFunc(named, func(e *Entry) bool { return e.Running }) {
		return nil, false, fmt.Errorf(`an instance called %q is already running. Choose another name, or run "drive stop -name %[1]s".`, name)
	}
	if i := slices.IndexFunc(named, (*Entry).prepared); i >= 0 {
		return named[i], false, nil
	}
	e = &Entry{Format: format, Name: name, dir: filepath.Join(r.dir, strings.ToLower(rand.Text()[:idLength]))}
	return e, true, errors.Join(os.Mkdir(e.dir, 0o700), os.MkdirAll(e.Project(), 0o755), e.write())
}

// Init gives the entry whose folders the next start under that name will use.
func (r *Registry) Init(name string) (e *Entry, err error) {
	err = r.with(name, func(named []*Entry) error {
		e, _, err = r.prepare(name, named)
		return err
	})
	return e, err
}

// claim is Init, and makes the entry a running one, whose socket leads to i, for as long as i holds its lock.
func (r *Registry) claim(i *Instance) (fresh bool, err error) {
	err = r.with(i.config.Name, func(named []*Entry) error {
		if i.Entry, fresh, err = r.prepare(i.config.Name, named); err != nil {
			return err
		}
		if i.server, err = i.listen(i.handle); err != nil {
			return err
		}
		i.Started, i.Pid, i.Visible, i.held = time.Now(), os.Getpid(), i.config.Mirror != nil, i.lock()
		return errors.Join(i.held.Lock(), i.write())
	})
	return fresh, err
}

// Running lists the instances that are alive.
func (r *Registry) Running() (running []*Entry, err error) {
	err = r.with("", func(all []*Entry) error {
		running = slices.DeleteFunc(all, func(e *Entry) bool { return !e.Running })
		return nil
	})
	return running, err
}

// ErrNoneVisible is Find's error when it is given no name, and no instance is visible.
var ErrNoneVisible = errors.New(`name the instance, as in "-name demo". To see them, run "drive list".`)

// Find gives the running instance of that name or, for "", the one that is visible.
func (r *Registry) Find(name string) (*Entry, error) {
	if name == "" {
		running, err := r.Running()
		switch visible := slices.DeleteFunc(running, func(e *Entry) bool { return !e.Visible }); {
		case err != nil:
			return nil, err
		case len(visible) == 0:
			return nil, ErrNoneVisible
		case len(visible) > 1:
			return nil, fmt.Errorf(`%d instances are visible. Name one, as in "-name %s".`, len(visible), visible[0].Name)
		default:
			return visible[0], nil
		}
	}
	e, err := r.Newest(name)
	switch {
	case err != nil || e.Running:
		return e, err
	case e.prepared():
		return nil, fmt.Errorf(`the instance %q has not been started. Run "drive start -name %[1]s".`, name)
	}
	return nil, fmt.Errorf("the instance %q is no longer running: %s\nTo start a new one, run \"drive start -name %[1]s\".", name, cmp.Or(e.Ending, "it was killed."))
}

// Newest gives the entry of that name that is running or prepared, or else the one that ended last.
func (r *Registry) Newest(name string) (e *Entry, err error) {
	err = r.with(name, func(named []*Entry) error {
		if len(named) == 0 {
			return fmt.Errorf(`there is no instance called %q. To see those that run, use "drive list"; to start it, "drive start -name %[1]s".`, name)
		}
		e = named[len(named)-1]
		if i := slices.IndexFunc(named, func(e *Entry) bool { return e.Running || e.prepared() }); i >= 0 {
			e = named[i]
		}
		return nil
	})
	return e, err
}

// Prune deletes the folders of the instances of that name, or of all for "", that are not running.
func (r *Registry) Prune(name string) (deleted int, err error) {
	sandbox.Sweep()
	err = r.with(name, func(entries []*Entry) (err error) {
		for _, e := range entries {
			if !e.Running {
				deleted, err = deleted+1, errors.Join(err, e.remove())
			}
		}
		return err
	})
	return deleted, err
}

// remove deletes the record last, so that a later Prune still knows what stays for drive's.
func (e *Entry) remove() error {
	if err := errors.Join(sandbox.RemoveAll(e.Home()), sandbox.RemoveAll(e.original())); err != nil {
		return err
	}
	return os.RemoveAll(e.dir)
}
