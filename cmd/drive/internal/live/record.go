package live

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"drive/engine"
	"drive/engine/terminal"
)

// checkKey is the key for "check this screen". OpenCode has no use for it.
var checkKey = terminal.Key{Name: "q", Ctrl: true}

// RecordHint is the line below the screen while nothing else is to be said there.
const RecordHint = " Recording.  Ctrl+Q: check this screen.  Leave OpenCode (Ctrl+C) to save. "

// recorder lets a person be the user, the model and the controlled tools.
type recorder struct {
	*Instance
	mirror *engine.Mirror
	reader engine.GestureReader
	checks int
	path   string
	write  func(*Draft) error
}

// Record shows a new instance in the config's mirror until the person leaves OpenCode or ctx ends,
// and has write keep what they did as the scenario at an absolute path.
func (r *Registry) Record(ctx context.Context, config Config, path string, write func(*Draft) error) error {
	rec := &recorder{mirror: config.Mirror, path: path, write: write}
	config.recorder, config.Temporary = rec, true
	// A signal ends the start, but later only the recording, whose instance is still needed for the draft.
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	started := context.AfterFunc(ctx, cancel)
	var err error
	if rec.Instance, _, err = r.Start(lasting, config); err != nil {
		return err
	}
	started()
	rec.mirror.ByHand = rec.byHand
	err = rec.use(ctx, rec.session.Load())
	if rec.ctx.Err() == nil {
		err = errors.Join(err, rec.withTurn(rec.ctx, func(ctx context.Context, s *session) error { return s.windUp(ctx) }))
	}
	rec.end(errStopped)
	_, endErr := rec.Wait()
	return errors.Join(err, endErr)
}

// use goes back and forth between OpenCode's screen and the questions for the person.
func (r *recorder) use(ctx context.Context, s *session) error {
	// The key that ends the TUI may come just before a question.
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	go func() {
		defer leave()
		for {
			changed := s.Changed()
			if _, quit := s.quit(); quit {
				return
			}
			select {
			case <-changed:
			case <-ctx.Done():
				return
			case <-s.Context().Done():
				return
			}
		}
	}()
	for {
		hide, err := r.mirror.Show(ctx)
		if err != nil {
			return err
		}
		q := r.nextQuestion(ctx, s)
		if hide(); q == nil {
			return nil
		}
		if err := r.ask(ctx, q); errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// nextQuestion is nil once the recording is over.
func (r *recorder) nextQuestion(ctx context.Context, s *session) *question {
	for ctx.Err() == nil {
		changed := s.Changed()
		if q := s.question(); q != nil {
			return q
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return nil
}

func (r *recorder) byHand(t *engine.TUI, input []byte) error {
	for _, g := range r.reader.Read(string(input)) {
		if g.Key != nil && *g.Key == checkKey {
			before, after, _ := strings.Cut(string(input), g.Raw)
			if err := r.Instance.byHand(t, []byte(before)); err != nil {
				return err
			}
			r.check()
			input = []byte(after)
		} else if g.Key != nil || g.Text != "" {
			r.mirror.Caption(RecordHint)
		}
	}
	return r.Instance.byHand(t, input)
}

// check holds back further input until it is done, so that the steps are in the person's order.
func (r *recorder) check() {
	_ = r.withTurn(r.ctx, func(ctx context.Context, s *session) error {
		if s.TrySettle(ctx, engine.Still, stockLimit) && s.paused() {
			r.checks++
			name := fmt.Sprint("check-", r.checks)
			s.journal.checked(step("screenshot", word(name)))
			r.mirror.Caption(fmt.Sprintf(" This screen will be checked, as %s. ", name))
		} else {
			r.mirror.Caption(" Not checked: OpenCode is still at work. Press Ctrl+Q again when the screen is still. ")
		}
		return nil
	})
}

func (r *recorder) keep(s *session) error {
	draft, err := s.draft(r.path)
	if err != nil {
		return err
	}
	return r.write(draft)
}
