package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"drive/engine"
	"drive/engine/opencode"
)

const (
	// format is the version of namesFile.
	format    = 1
	namesFile = "names.json"
	// lockPatience outlasts another drive's look at a lock.
	lockPatience = 500 * time.Millisecond
)

// Registry is the folder that has the names of sessions, and a lock for each that drive has sent to. Only its user can read it.
type Registry string

type names struct {
	Format int `json:"format"`
	// Names is by id. It may have sessions that were deleted, or are another OpenCode's.
	Names map[string]string `json:"names"`
}

// UserRegistry is in the user's state folder.
func UserRegistry() (Registry, error) {
	state, err := opencode.StateHome()
	folder := filepath.Join(state, "drive", "sessions")
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("the names of sessions cannot be kept. Set XDG_STATE_HOME to a folder that you can write to. %w", err)
	}
	return Registry(folder), nil
}

func (r Registry) path(file string) string { return filepath.Join(string(r), file) }

// read gives the names by id.
func (r Registry) read() (map[string]string, error) {
	data, err := os.ReadFile(r.path(namesFile))
	if errors.Is(err, fs.ErrNotExist) {
		return map[string]string{}, nil
	} else if err != nil {
		return nil, err
	}
	var stored names
	switch err = json.Unmarshal(data, &stored); {
	case stored.Format > format:
		return nil, fmt.Errorf("a newer drive wrote %s, in format %d, and this one reads format %d. Update drive.", r.path(namesFile), stored.Format, format)
	case err != nil || stored.Format != format || stored.Names == nil:
		return nil, fmt.Errorf("%s is damaged. Delete it, and the sessions go by their titles.", r.path(namesFile))
	}
	return stored.Names, nil
}

// register names the session that create makes. No other drive registers a name meanwhile.
func (r Registry) register(ctx context.Context, name string, create func() (id string, err error)) error {
	lock := flock.New(r.path("names.lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, lockPatience/20); err != nil {
		return err
	}
	all, err := r.read()
	if err != nil {
		return err
	}
	id, err := create()
	if err != nil {
		return err
	}
	all[id] = name
	return renameio.WriteFile(r.path(namesFile), append(engine.AsJSON(names{format, all}), '\n'), 0o600, renameio.WithTempDir(string(r)))
}

func (r Registry) lockOf(id string) string { return r.path(url.PathEscape(id) + ".lock") }

// claim keeps other drives from sending to a session until release. It gives errWorking if one does.
func (r Registry) claim(ctx context.Context, id string) (release func() error, err error) {
	patient, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	lock := flock.New(r.lockOf(id))
	if _, err = lock.TryLockContext(patient, lockPatience/20); errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = errWorking
	}
	return lock.Close, err
}

func (r Registry) claimed(id string) bool {
	lock := flock.New(r.lockOf(id), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
