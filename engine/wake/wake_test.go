package wake

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestNoChangeIsMissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var signal Signal
		var turn atomic.Int64
		var all sync.WaitGroup
		for mine := range int64(100) {
			all.Go(func() {
				if err := signal.Until(t.Context(), func() bool { return turn.Load() == mine }); err != nil {
					t.Error(err)
				}
				turn.Add(1)
				signal.Notify()
			})
		}
		all.Wait() // A missed change is a deadlock, which fails the test.
	})
}

func TestWaitsEndWithTheCause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cause, start := errors.New("too late"), time.Now()
		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Minute, cause)
		defer cancel()
		if err := Sleep(ctx, time.Second); err != nil || time.Since(start) != time.Second {
			t.Errorf("slept %v: %v", time.Since(start), err)
		}
		for i, err := range []error{Sleep(ctx, time.Hour), Sleep(ctx, 0), new(Signal).Until(ctx, func() bool { return false })} {
			if !errors.Is(err, cause) {
				t.Errorf("wait %d: %v", i, err)
			}
		}
	})
}
