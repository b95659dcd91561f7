package report

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"drive/engine/events"
)

// spool keeps a file's part for each scenario on disk until the run ends, and
// only a small index in memory.
type spool struct {
	path   string
	parts  *os.File
	size   int64
	index  []part
	counts Counts
}

// part is where a scenario's bytes lie in the spool.
type part struct {
	identity
	status       events.Status
	duration     time.Duration
	offset, size int64
}

// newSpool fails at once if path could not be written later. It works beside
// the path, because a system's temporary folder may be held in memory.
func newSpool(path string) (*spool, error) {
	s := &spool{path: path}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() || path == "" || os.IsPathSeparator(path[len(path)-1]) {
		return nil, s.failed(errors.New("that is a folder or a device; give the name of a file"))
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		s.path = target
	}
	if err := os.MkdirAll(filepath.Dir(s.path), 0o777); err != nil {
		return nil, s.failed(err)
	}
	var err error
	if s.parts, err = os.CreateTemp(filepath.Dir(s.path), "."+filepath.Base(s.path)); err != nil {
		return nil, s.failed(err)
	}
	// With no name, it goes when drive does, however that ends.
	return s, s.failed(os.Remove(s.parts.Name()))
}

// failed names the user's path in an error, and no temporary one.
func (s *spool) failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the results to %s: %w", s.path, Bare(err))
}

// Bare is an error without the operation and path that the system added.
func Bare(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

func (s *spool) add(r events.Result, content []byte) error {
	if _, err := s.parts.WriteAt(content, s.size); err != nil {
		return s.failed(err)
	}
	s.index = append(s.index, part{identify(r), r.Status, milliseconds(r.Duration), s.size, int64(len(content))})
	s.size += int64(len(content))
	s.counts.add(r.Status)
	return nil
}

// sorted lists the parts by file and variant. Repeats keep their order.
func (s *spool) sorted() []part {
	slices.SortFunc(s.index, func(a, b part) int { return cmp.Or(a.compare(b.identity), cmp.Compare(a.offset, b.offset)) })
	return s.index
}

// copyParts writes parts, with separator between them.
func (s *spool) copyParts(out *bufio.Writer, parts []part, separator string) error {
	for i, p := range parts {
		if i > 0 {
			fmt.Fprint(out, separator)
		}
		if _, err := io.Copy(out, io.NewSectionReader(s.parts, p.offset, p.size)); err != nil {
			return err
		}
	}
	return nil
}

// publish makes the file, whole or not at all, and ends the spool. write need
// not check its writes, since out keeps their first error.
func (s *spool) publish(write func(out *bufio.Writer) error) error {
	defer s.parts.Close()
	file, err := renameio.NewPendingFile(s.path, renameio.WithTempDir(filepath.Dir(s.path)), renameio.WithPermissions(0o666))
	if err != nil {
		return s.failed(err)
	}
	defer file.Cleanup() //nolint:errcheck // It only matters after an error that is already reported.
	// The wrapper hides the file's ReadFrom, whose errors out would not keep.
	out := bufio.NewWriter(struct{ io.Writer }{file})
	if err := cmp.Or(write(out), out.Flush()); err != nil {
		return s.failed(err)
	}
	return s.failed(file.CloseAtomicallyReplace())
}
