package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Folder is a directory that no path or link given to its methods can leave.
type Folder string

// fixtureTime dates fixtures and their commit: tools show and sort by such dates.
var fixtureTime = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

func (f Folder) with(use func(*os.Root) error) error {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return err
	}
	defer root.Close()
	// Package os does not export the error for a path that leaves a root, but gives it for "..".
	if err = use(root); err != nil {
		if _, leaving := root.Lstat(".."); errors.Is(err, errors.Unwrap(leaving)) {
			return errLeaves
		}
	}
	return err
}

var errLeaves = errors.New("its path has a link that leads out of the folder or starts with /, and drive follows no such link. Name the real file")

// Read gives a file's content.
func (f Folder) Read(name string) (content []byte, err error) {
	err = f.with(func(root *os.Root) error {
		info, err := root.Stat(name)
		if err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("%s is a folder or a device, not a file with text", name)
		}
		content, err = root.ReadFile(name)
		return err
	})
	return content, err
}

// Exists reports whether anything has that name. With an error, that cannot be told.
func (f Folder) Exists(name string) (bool, error) {
	err := f.with(func(root *os.Root) error { _, err := root.Lstat(name); return err })
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return false, nil
	}
	return err == nil, err
}

// Has reports whether something is known to have that name.
func (f Folder) Has(name string) bool {
	exists, _ := f.Exists(name)
	return exists
}

// Write makes or replaces a file, and the folders above it.
func (f Folder) Write(name string, content []byte) error {
	return f.with(func(root *os.Root) error { return write(root, name, bytes.NewReader(content), 0o644) })
}

// Lay is Write for a fixture, which gets a fixed date.
func (f Folder) Lay(name string, content []byte) error {
	return f.with(func(root *os.Root) error { return lay(root, name, bytes.NewReader(content), 0o644) })
}

// Copy lays the file or folder at source on disk under name.
func (f Folder) Copy(name, source string) error {
	source, err := filepath.Abs(source)
	if err == nil {
		source, err = filepath.EvalSymlinks(source)
	}
	if err != nil {
		return err
	}
	if holds(source, string(f)) {
		return fmt.Errorf("%s holds the folder that it would be copied into. Name a smaller folder", source)
	}
	return f.with(func(root *os.Root) error {
		return filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			relative, _ := filepath.Rel(source, path)
			target := filepath.Join(name, relative)
			switch {
			case entry.IsDir():
				return root.MkdirAll(target, 0o755)
			case entry.Type() == fs.ModeSymlink:
				return copyLink(root, target, path, source)
			case entry.Name() == ".git" || !entry.Type().IsRegular():
				return nil // A .git file points at a repository outside the copy.
			}
			return copyFile(root, target, path)
		})
	})
}

func holds(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// copyLink keeps a plain relative link as it is, and rewrites any other that ends inside source.
func copyLink(root *os.Root, name, link, source string) error {
	target, err := os.Readlink(link)
	if err != nil {
		return err
	}
	folder, _ := filepath.Rel(source, filepath.Dir(link))
	// A ".." after another name may climb out of wherever that name leads.
	plain := !filepath.IsAbs(target) && filepath.Clean(target) == strings.TrimSuffix(strings.TrimPrefix(target, "./"), "/")
	if !plain || !filepath.IsLocal(filepath.Join(folder, target)) {
		destination, err := filepath.EvalSymlinks(link)
		if err != nil || !holds(source, destination) {
			return fmt.Errorf("%s is a link to something that is not in the copied folder. Put the real file in its place", link)
		}
		target, _ = filepath.Rel(filepath.Dir(link), destination)
	}
	_ = root.Remove(name) // A later fixture replaces an earlier one.
	return root.Symlink(target, name)
}

func copyFile(root *os.Root, name, source string) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return lay(root, name, file, 0o644|info.Mode()&0o111)
}

func lay(root *os.Root, name string, content io.Reader, mode fs.FileMode) error {
	if err := write(root, name, content, mode); err != nil {
		return err
	}
	return root.Chtimes(name, fixtureTime, fixtureTime)
}

func write(root *os.Root, name string, content io.Reader, mode fs.FileMode) error {
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	// Without O_NONBLOCK, a named pipe in the file's place would block for good.
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|syscall.O_NONBLOCK, mode)
	if err != nil {
		return err
	}
	if _, err := io.Copy(file, content); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}
