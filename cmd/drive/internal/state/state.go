// Package state keeps drive's files in the user's state folder, where several drives may be at work at once.
package state

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"drive/engine/opencode"
	"drive/engine/verbatim"
)

const (
	// patience outlasts another drive's call of Held.
	patience      = 500 * time.Millisecond
	retryInterval = patience / 20
)

// ErrHeld is Claim's error for a lock that another has.
var ErrHeld = errors.New("another drive holds the lock")

// Folder is the path of drive's folder of that name, which need not exist.
func Folder(name string) (string, error) {
	home, err := opencode.StateHome()
	if err != nil {
		return "", unwritable(err)
	}
	return filepath.Join(home, "drive", name), nil
}

// Make makes a folder that only the user can read.
func Make(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return unwritable(err)
	}
	return syncFolder(filepath.Dir(folder))
}

func unwritable(err error) error {
	return fmt.Errorf("drive has no place for its records (%w). Set XDG_STATE_HOME to a folder that you can write to.", err)
}

// Write replaces a file with the value's JSON, whole or not at all, and returns once that would outlast a crash.
func Write(path string, value any) error {
	folder := filepath.Dir(path)
	if err := renameio.WriteFile(path, append(verbatim.Line(value), '\n'), 0o600, renameio.WithTempDir(folder)); err != nil {
		return err
	}
	return syncFolder(folder)
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}

// Lock waits for the lock at path, which is held until release or drive's end.
func Lock(ctx context.Context, path string) (release func(), err error) {
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, retryInterval); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// Claim is Lock that gives ErrHeld in place of a long wait.
func Claim(ctx context.Context, path string) (release func(), err error) {
	patient, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if release, err = Lock(patient, path); errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = ErrHeld
	}
	return release, err
}

// Held reports whether some drive has the lock at path. It makes no file.
func Held(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
