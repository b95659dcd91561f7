package live

import (
	"context"
	"errors"
	"fmt"

	"drive/engine"
)

// leavingTries is for a Ctrl+C that closes a dialog, one that empties the prompt box, and one that ends the TUI.
const leavingTries = 3

// finish is for "save". It waits until nothing more happens, and refuses a state that no scenario may end in.
func (s *session) finish(ctx context.Context) error {
	if held := s.Model.Standing(); len(held) > 0 {
		return fmt.Errorf(`a reply stands at the hold %q, and a scenario cannot end there. Send "release: %[1]s" first.`, held[0])
	}
	if open := s.Tools.Open(); len(open) > 0 {
		return fmt.Errorf(`a call of %s waits for its result, and a scenario cannot end there. Send "take" and "succeed" first.`, open[0].Tool)
	}
	if err := s.awaitQuit(ctx); err != nil {
		return err
	}
	s.TrySettle(ctx, engine.Idle, s.Header.Timeout)
	m := s.lastMoment()
	if !m.atRest && !s.left() {
		for _, job := range s.Model.HeldJobs() {
			if job.Typed {
				return fmt.Errorf(`a command is held by "holdCommand: %s", and a scenario cannot end there. Send "release: %[1]s" first.`, job.Name)
			}
		}
		return errors.New(`OpenCode is still at work, and a scenario cannot end there. Wait for it, interrupt it with "press: [esc, esc]", or leave it with "press: ctrl+c".`)
	}
	s.journal.beforePicture()
	s.journal.pause(m)
	return nil
}

// quit is the current TUI's Quit, if there is one.
func (s *session) quit() (code int, quit bool) {
	if t := s.Current(); t != nil {
		return t.Quit()
	}
	return 0, false
}

// awaitQuit writes down the end of a TUI that no step has waited for.
func (s *session) awaitQuit(ctx context.Context) error {
	if code, quit := s.quit(); quit {
		return s.doOwn(ctx, step("waitForExit", number(code)))
	}
	return nil
}

func (s *session) left() bool { return s.Current() != nil && s.Current().Ended() }

// lastMoment has no screen if that is only what an ended TUI left behind.
func (s *session) lastMoment() moment {
	m := s.journal.now()
	if s.left() {
		m.screen, m.atRest = nil, s.AtRest()
	}
	return m
}

// windUp is for "record", whose person has left. It lets the turn come to its end, and the scenario then ends with that.
// If the turn takes too long, the scenario ends by leaving OpenCode at work, as the person did.
func (s *session) windUp(ctx context.Context) error {
	var leaving []*entry
	if s.left() {
		if err := s.awaitQuit(ctx); err != nil {
			return err
		}
		leaving = s.journal.takeBackLeaving()
	}
	answered, err := s.answerTheRest(ctx)
	if err != nil {
		return err
	}
	m := s.lastMoment()
	m.requests -= len(s.Model.Waiting()) // One that comes only now gets no answer, so the scenario must end before it.
	if len(leaving) > 0 && leaving[0].midway && !answered {
		m.atRest = false // The exit itself may have ended the work, as it does a "!" command's on OpenCode 1.
	}
	s.journal.beforePicture()
	if s.journal.pause(m); m.atRest {
		return nil
	}
	for _, e := range leaving {
		s.journal.add(e)
	}
	exit, _ := own(step("waitForExit", flow("timeout", word("3s"))))
	exit.node = step("waitForExit", number(0)) // The short limit is only for finding out.
	for try := 0; try < leavingTries && !s.left() && !s.AtRest(); try++ {
		if s.doOwn(ctx, step("press", word("ctrl+c"))) == nil {
			_ = s.doStep(ctx, exit, &Response{}) // A step that fails is not written down.
		}
	}
	if !s.left() && !s.AtRest() {
		s.journal.noteGap("OpenCode was still at work when you left, and a scenario waits for that to end. If it fails there, add a last step that interrupts it.")
	}
	return nil
}

// answerTheRest releases each hold and gives each question its stock answer, until OpenCode asks no more.
func (s *session) answerTheRest(ctx context.Context) (answered bool, err error) {
	for settled := false; err == nil; {
		held, q := s.Model.Standing(), s.question()
		switch {
		case len(held) > 0:
			err = s.doOwn(ctx, step("release", literal(held[0])))
		case q != nil:
			err = q.answer(ctx, q.stock)
		case settled:
			return answered, nil
		default:
			s.TrySettle(ctx, engine.Stalled, stockLimit)
		}
		settled = len(held) == 0 && q == nil
		answered = answered || !settled
	}
	return answered, err
}

// takeBackLeaving takes out a last Ctrl+C or Ctrl+D and the wait for the exit that it caused.
func (j *journal) takeBackLeaving() []*entry {
	j.mu.Lock()
	defer j.mu.Unlock()
	at := len(j.entries) - 2
	if at < 0 || len(j.entries[at].keys) != 1 || !is(j.entries[at].keys[0].String(), "ctrl+c", "ctrl+d") {
		return nil
	}
	leaving := []*entry{j.entries[at], j.entries[at+1]}
	j.entries = j.entries[:at]
	j.stirred = at > 0 && !is(verbOf(j.last().node), "waitForIdle", "screenshot")
	return leaving
}
