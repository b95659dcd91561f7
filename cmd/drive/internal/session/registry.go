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

	"drive/cmd/drive/internal/state"
)

const (
	// format is the version of namesFile.
	format    = 1
	namesFile = "names.json"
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
	folder, err := state.Folder("sessions")
	if err == nil {
		err = state.Make(folder)
	}
	return Registry(folder), err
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
	release, err := state.Lock(ctx, r.path("names.lock"))
	if err != nil {
		return err
	}
	defer release()
	all, err := r.read()
	if err != nil {
		return err
	}
	id, err := create()
	if err != nil {
		return err
	}
	all[id] = name
	return state.Write(r.path(namesFile), names{format, all})
}

func (r Registry) lockOf(id string) string { return r.path(url.PathEscape(id) + ".lock") }

// claim keeps other drives from sending to a session until release. It gives errWorking if one does.
func (r Registry) claim(ctx context.Context, id string) (release func(), err error) {
	if release, err = state.Claim(ctx, r.lockOf(id)); errors.Is(err, state.ErrHeld) {
		err = errWorking
	}
	return release, err
}

func (r Registry) claimed(id string) bool { return state.Held(r.lockOf(id)) }
