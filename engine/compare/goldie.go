package compare

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/sebdah/goldie/v2"
)

// goldieUpdate is the global flag, also set by GOLDIE_UPDATE, with which goldie
// overwrites a golden before it compares. goldieTurn guards it.
var (
	goldieUpdate = flag.Lookup("update").Value
	goldieTurn   sync.Mutex
)

// verdict stands in for the test that goldie reports to.
type verdict struct {
	testing.TB
	failure error
}

func (*verdict) Helper()             {}
func (*verdict) FailNow()            {}
func (v *verdict) Error(args ...any) { v.failure = errors.New(fmt.Sprint(args...)) }

// assertGolden has goldie read a golden and judge it with differ, which gives nil for a match.
func assertGolden(path string, differ func(golden []byte) *Mismatch) error {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return ErrMissing
	case err != nil:
		return fmt.Errorf("cannot read the golden: %w", err)
	case !info.Mode().IsRegular():
		return fmt.Errorf("the golden %s is not a file; move it out of the way", path)
	case info.Size() > maxGoldenBytes:
		return unreadable(errTooLarge)
	}

	goldieTurn.Lock()
	defer goldieTurn.Unlock()
	defer goldieUpdate.Set(goldieUpdate.String()) //nolint:errcheck // A flag accepts its own value.
	if err := goldieUpdate.Set("false"); err != nil {
		return err
	}

	var result verdict
	var mismatch *Mismatch
	goldie.New(&result,
		goldie.WithFixtureDir(filepath.Dir(path)),
		goldie.WithNameSuffix(""),
		goldie.WithEqualFn(func(_, golden []byte) bool {
			mismatch = differ(golden)
			return mismatch == nil
		}),
		goldie.WithDiffFn(func(_, _ string) string { return mismatch.Diff }),
	).Assert(&result, filepath.Base(path), nil)

	switch {
	case mismatch != nil:
		return mismatch
	case result.failure != nil:
		// goldie words a failed read for programmers, so the system's own reason is preferred.
		_, err := os.ReadFile(path)
		return fmt.Errorf("cannot read the golden: %w", cmp.Or(err, result.failure))
	}
	return nil
}
