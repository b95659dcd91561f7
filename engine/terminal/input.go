package terminal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// ErrExited is the error for input to a program that has ended.
var ErrExited = errors.New("the program has exited")

const (
	// maxReplyBacklog bounds the answers kept for a program that does not read.
	maxReplyBacklog = 64 << 10
	// The kernel holds less than kernelBacklog of input, and shows the program
	// more than kernelWindow of it at a time.
	kernelBacklog = 128 << 10
	kernelWindow  = 512
)

// inputQueue holds input until the terminal takes it.
type inputQueue struct {
	mu      sync.Mutex
	chunks  [][]byte
	backlog int // bytes queued or being written
	unseen  int // bytes written since the program was last seen to have read all
	wake    chan struct{}
}

func (q *inputQueue) add(p []byte) {
	q.mu.Lock()
	q.chunks = append(q.chunks, bytes.Clone(p))
	q.backlog += len(p)
	q.mu.Unlock()
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

// replyWriter queues the emulator's answers, or drops them in a flood.
type replyWriter struct{ queue *inputQueue }

func (w replyWriter) Write(p []byte) (int, error) {
	w.queue.mu.Lock()
	full := w.queue.backlog >= maxReplyBacklog
	w.queue.mu.Unlock()
	if !full {
		w.queue.add(p)
	}
	return len(p), nil
}

// Write queues input and returns at once. Each call becomes one write to the
// terminal, in order.
func (s *Session) Write(p []byte) error {
	if isClosed(s.ended) {
		return ErrExited
	}
	s.input.add(p)
	return nil
}

func (s *Session) writeInput() {
	q := &s.input
	for {
		select {
		case <-q.wake:
		case <-s.ended:
			return
		}
		q.mu.Lock()
		chunks := q.chunks
		q.chunks = nil
		q.mu.Unlock()
		for _, chunk := range chunks {
			_, _ = s.tty.master.Write(chunk) // fails only once nobody can read it
			q.mu.Lock()
			q.backlog -= len(chunk)
			q.unseen += len(chunk)
			q.mu.Unlock()
		}
	}
}

// Drain waits until the program has read all queued input, or has ended, so
// that later input cannot reach it in the same read. In canonical mode it does
// not wait for an unfinished line, which the program cannot read.
func (s *Session) Drain(ctx context.Context) error {
	for pause := 100 * time.Microsecond; ; pause = min(2*pause, 5*time.Millisecond) {
		if s.drained() {
			return nil
		}
		select {
		case <-time.After(pause):
		case <-s.ended:
			return nil
		case <-ctx.Done():
			return fmt.Errorf("the program is not reading its input: %w", context.Cause(ctx))
		}
	}
}

func (s *Session) drained() bool {
	q := &s.input
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.backlog > 0 {
		return false
	}
	// The slave's queue is briefly empty between two windows of a long input,
	// so it must be found empty more often than there can be windows.
	for range 2 + min(q.unseen, kernelBacklog)/kernelWindow {
		// An error means that the terminal was hung up, and its input dropped.
		if unread, err := s.tty.unreadInput(); err == nil && unread > 0 {
			return false
		}
	}
	q.unseen = 0
	return true
}
