package workflow

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"drive/cmd/drive/internal/state"
	"drive/scenario"
)

// format is the version of a run's folder, which has these files.
const (
	format = 1

	recordFile      = "run.json"
	checkpointsFile = "checkpoints.jsonl"
	eventsFile      = "events.jsonl"
	// lockFile is locked by the drive that is running it.
	lockFile = "lock"
)

// State is where a run stands.
type State string

// The states of a run.
const (
	Running State = "running"
	Done    State = "done"
	Failed  State = "failed"
	// Stopped was interrupted or killed.
	Stopped State = "stopped"
)

// Record is what a run was started with, and how its last attempt went.
type Record struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
	Name   string `json:"name"`
	// File, Dir and Config are absolute.
	File    string            `json:"file"`
	Dir     string            `json:"dir"`
	Config  string            `json:"config,omitempty"`
	Vars    map[string]string `json:"vars,omitempty"`
	Started time.Time         `json:"started"`
	State   State             `json:"state"`
	Output  json.RawMessage   `json:"output,omitempty"`
	Error   string            `json:"error,omitempty"`
}

// Store is the folder that has a folder for each run. Only its user can read it.
type Store string

// UserStore is in the user's state folder.
func UserStore() (Store, error) {
	folder, err := state.Folder("workflows")
	return Store(folder), err
}

func (s Store) path(id, file string) string { return filepath.Join(string(s), id, file) }

// Create makes a new run of the record, with an id of its own.
func (s Store) Create(ctx context.Context, record Record) (*Attempt, error) {
	record.Format, record.ID = format, strings.ToLower(rand.Text()[:8])
	if err := state.Make(s.path(record.ID, "")); err != nil {
		return nil, err
	}
	return s.Begin(ctx, record)
}

// Read gives the run with that id.
func (s Store) Read(id string) (Record, error) {
	// First the lock: a run writes its end before it lets go.
	running := s.locked(id)
	record, err := s.read(id)
	switch {
	case err != nil:
	case running:
		record.State = Running
	case record.State == Running && !s.locked(id):
		record.State = Stopped
	}
	return record, err
}

func (s Store) read(id string) (record Record, err error) {
	path := s.path(id, recordFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return record, err
	}
	err = json.Unmarshal(data, &record)
	switch {
	case record.Format > format:
		return record, fmt.Errorf("a newer drive made the run %s, in format %d, and this one reads format %d. Update drive.", id, record.Format, format)
	case err != nil || record.Format != format || record.ID != id:
		return record, fmt.Errorf("%s is damaged. Start the workflow afresh.", path)
	}
	return record, nil
}

func (s Store) write(record Record) error { return state.Write(s.path(record.ID, recordFile), record) }

func (s Store) locked(id string) bool { return state.Held(s.path(id, lockFile)) }

// Runs lists the runs, newest first. The error is about those that cannot be read.
func (s Store) Runs() (records []Record, problems error) {
	records = []Record{}
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		if record, err := s.Read(entry.Name()); err == nil {
			records = append(records, record)
		} else if entry.IsDir() && !errors.Is(err, fs.ErrNotExist) {
			problems = errors.Join(problems, err)
		}
	}
	slices.SortFunc(records, func(a, b Record) int { return b.Started.Compare(a.Started) })
	return records, problems
}

// Pick gives the run with that id, else the project's newest run of the workflow with that name, or of any if it is "".
func (s Store) Pick(idOrName, project string) (Record, error) {
	if kebabCase.MatchString(idOrName) {
		if record, err := s.Read(idOrName); !errors.Is(err, fs.ErrNotExist) {
			return record, err
		}
	}
	records, problems := s.Runs()
	var known []string
	for _, record := range records {
		if record.Dir == project && (idOrName == "" || idOrName == record.Name) {
			return record, nil
		}
		if known = append(known, record.ID); record.Dir == project {
			known = append(known, record.Name)
		}
	}
	if idOrName == "" {
		return Record{}, errors.Join(fmt.Errorf(`no workflow has run in %s. "drive workflow list" shows the runs.`, project), problems)
	}
	return Record{}, errors.Join(fmt.Errorf(`there is no run %q.%s "drive workflow list" shows the runs.`, idOrName, scenario.Suggest(idOrName, known)), problems)
}
