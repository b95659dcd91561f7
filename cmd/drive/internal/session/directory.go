// Package session finds the user's own OpenCode sessions by name, and sends them messages.
package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"drive/engine/opencode"
	"drive/engine/report"
	"drive/scenario"
)

const (
	// startLimit is how long OpenCode gets to start, or to list the sessions.
	startLimit = 2 * time.Minute
	maxName    = 100
	idPrefix   = "ses_"
	// stale is the state of a session whose folder is gone.
	stale opencode.Standing = "stale"
)

var errSlowStart = fmt.Errorf("OpenCode has not answered within %s.", startLimit)

// Session is one of the user's.
type Session struct {
	ID      string            `json:"id"`
	Name    string            `json:"name"`
	Folder  string            `json:"folder"`
	State   opencode.Standing `json:"state"`
	Updated time.Time         `json:"updated"`

	kept opencode.Submission
}

// Directory is the user's sessions with their names. It must be closed.
type Directory struct {
	host     *opencode.Host
	registry Registry
}

// Open reaches the user's OpenCode.
func Open(ctx context.Context, install *opencode.Install) (*Directory, error) {
	registry, err := UserRegistry()
	if err == nil {
		_, err = registry.read()
	}
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, errSlowStart)
	defer cancel()
	host, err := install.Reach(ctx, string(registry))
	return &Directory{host, registry}, err
}

// Close ends the server, if drive started one.
func (d *Directory) Close() { d.host.Close() }

// List gives the sessions of all projects, the last used first.
func (d *Directory) List(ctx context.Context) ([]Session, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, errSlowStart)
	defer cancel()
	stored, err := d.host.Sessions(ctx)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	names, err := d.registry.read()
	sessions := make([]Session, len(stored))
	for i, s := range stored {
		name := cmp.Or(names[s.ID], strings.TrimSpace(s.Title), "session-"+s.ID[max(0, len(s.ID)-8):])
		if !isFolder(s.Dir) {
			s.Standing = stale
		} else if d.registry.claimed(s.ID) {
			s.Standing = opencode.AtWork
		}
		sessions[i] = Session{s.ID, name, s.Dir, s.Standing, s.Updated, s.Kept}
	}
	slices.SortFunc(sessions, func(a, b Session) int { return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(a.ID, b.ID)) })
	return sessions, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Find gives the one session with that id or name.
func (d *Directory) Find(ctx context.Context, idOrName string) (Session, error) {
	sessions, err := d.List(ctx)
	if err != nil {
		return Session{}, err
	}
	var found Session
	var names, candidates []string
	for _, s := range sessions {
		if s.ID == idOrName {
			return s, nil
		}
		if names = append(names, s.Name); s.Name == idOrName {
			found, candidates = s, append(candidates, fmt.Sprintf("\n  %s  %s  %s", s.ID, s.State, report.Flat(s.Folder)))
		}
	}
	switch len(candidates) {
	case 0:
		return found, fmt.Errorf(`there is no session %q.%s "drive session list" shows them.`, idOrName, scenario.Suggest(idOrName, names))
	case 1:
		return found, nil
	}
	return Session{}, fmt.Errorf("%d sessions are called %q. Give the id of one:%s", len(candidates), idOrName, strings.Join(candidates, ""))
}

// CheckName refuses a name that a list would not show as it is typed.
func CheckName(name string) error {
	switch {
	case name == "" || name != report.Flat(name) || utf8.RuneCountInString(name) > maxName:
		return fmt.Errorf("a name is one line of 1 to %d characters, with spaces only singly between words.", maxName)
	case strings.HasPrefix(name, idPrefix):
		return errors.New("a name cannot start with " + idPrefix + ", as ids do.")
	}
	return nil
}

// Create makes a session in a folder, under a name that no other has.
func (d *Directory) Create(ctx context.Context, name, folder string) (Session, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, errSlowStart)
	defer cancel()
	created := Session{Name: name, Folder: folder, State: opencode.AtRest}
	err := d.registry.register(ctx, name, func() (string, error) {
		sessions, err := d.List(ctx)
		if err != nil {
			return "", err
		}
		if i := slices.IndexFunc(sessions, func(s Session) bool { return s.Name == name }); i >= 0 {
			return "", fmt.Errorf(`the session %s in %s is already called %q. Choose another name, or run "opencode session delete %[1]s".`, sessions[i].ID, sessions[i].Folder, name)
		}
		client := d.host.Client.In(folder)
		if _, err := client.Agents(ctx); err != nil { // A project that cannot be loaded uses up no name.
			return "", err
		}
		created.ID, err = client.CreateSession(ctx, name, nil)
		return created.ID, err
	})
	return created, err
}
