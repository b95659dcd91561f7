package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"
	"gopkg.in/yaml.v3"

	"drive/engine"
	"drive/engine/model"
	"drive/engine/report"
	"drive/engine/terminal"
	"drive/steps"
)

// checkKey is the key for "check this screen". OpenCode has no use for it.
var checkKey = terminal.Key{Name: "q", Ctrl: true}

// RecordHint is the line below the screen while nothing else is to be said there.
const RecordHint = " Recording.  Ctrl+Q: check this screen.  Ctrl+C: finish and save. "

const answerHelp = `What should the model answer? Type its words, or:
  $ ls           to have it run a shell command
  queue: {...}   for any other reply ("drive steps queue" shows them)
End a line with \ to add another. Ctrl+C finishes the recording.`

// recorder lets a person be both the user and the model.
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
	rec.end(errStopped)
	_, endErr := rec.Wait()
	return errors.Join(err, endErr)
}

// use goes back and forth between OpenCode's screen and the questions for the model.
func (r *recorder) use(ctx context.Context, s *session) error {
	for {
		hide, err := r.mirror.Show(ctx)
		if err != nil {
			return err
		}
		request := r.nextRequest(ctx, s)
		if hide(); request == nil {
			return nil
		}
		if err := r.ask(ctx, s, request); errors.Is(err, io.EOF) || ctx.Err() != nil {
			// The scenario must not end with a request unanswered.
			return r.withTurn(r.ctx, func(ctx context.Context, s *session) error { return s.answer(ctx, request, "") })
		} else if err != nil {
			return err
		}
	}
}

// nextRequest is nil once the recording is over.
func (r *recorder) nextRequest(ctx context.Context, s *session) *model.Request {
	for {
		changed := s.Changed()
		if t := s.Current(); t != nil {
			if _, quit := t.Quit(); quit {
				return nil
			}
		}
		if waiting := s.Model.Waiting(); len(waiting) > 0 {
			return waiting[0]
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil
		case <-s.Context().Done():
			return nil
		}
	}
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

// ask has the person answer a request. The error is io.EOF if they would rather finish.
func (r *recorder) ask(ctx context.Context, s *session, request *model.Request) error {
	saved, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return err
	}
	defer func() { _ = term.Restore(int(os.Stdin.Fd()), saved) }()
	console := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stdout}, "> ")
	size := r.mirror.Size()
	_ = console.SetSize(size.Cols, size.Rows)
	console.SetBracketedPasteMode(true)
	defer console.SetBracketedPasteMode(false)
	who := map[bool]string{false: "OpenCode", true: "A subagent"}[request.Subagent]
	fmt.Fprintf(console, "\n%s says to the model:\n  %s\n%s\n", who, strings.ReplaceAll(report.Safe(s.Clip(request.News())), "\n", "\n  "), answerHelp)
	for {
		text, err := readAnswer(ctx, console)
		if err != nil {
			return err
		}
		if err = r.withTurn(ctx, func(ctx context.Context, s *session) error { return s.answer(ctx, request, text) }); err == nil || r.ctx.Err() != nil {
			return nil
		}
		fmt.Fprintln(console, report.Safe(err.Error()))
	}
}

// readAnswer reads a line, with those that a paste or a backslash adds to it.
func readAnswer(ctx context.Context, console *term.Terminal) (string, error) {
	var lines []string
	done := make(chan error, 1)
	go func() {
		for {
			line, err := console.ReadLine()
			line, more := strings.CutSuffix(line, `\`)
			if lines = append(lines, line); !errors.Is(err, term.ErrPasteIndicator) && (!more || err != nil) {
				done <- err
				return
			}
		}
	}()
	select {
	case err := <-done:
		return strings.TrimSpace(strings.Join(lines, "\n")), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// answer queues what the person wrote, for the request that waits.
func (s *session) answer(ctx context.Context, request *model.Request, text string) error {
	said := cmp.Or(text, StockAnswer)
	value := literal(said)
	if command, runs := strings.CutPrefix(text, "$ "); runs {
		said, value = "", mapping("toolCall", flow("name", word("shell"), "input", flow("command", literal(command))))
	} else if when := gist(request.News()); when != "" && (s.Model.Serves() || len(s.Model.Waiting()) > 1) {
		value = mapping("when", literal(when), "reply", value)
	}
	written := string(encode(step("queue", value)))
	if strings.HasPrefix(text, "queue:") {
		said, written = "", text
	}
	parsed, err := steps.Language().ParseStep("answer", written)
	if err != nil {
		return err
	}
	before := s.Model.Queued()
	err = s.Do(ctx, parsed)
	e := &entry{node: parse([]byte(written)), checks: s.collect(&Response{})}
	e.rules = s.queuedSince(before)
	if err == nil && slices.Contains(s.Model.Waiting(), request) && len(e.rules) > 0 {
		s.Model.Withdraw(e.rules)
		err = errors.New(`the "when" of that reply does not fit this request. Leave it out.`)
	}
	if err == nil {
		s.journal.mu.Lock()
		defer s.journal.mu.Unlock()
		s.journal.answered(e, said)
	}
	return err
}

// keep writes the scenario, less the key that left OpenCode.
func (r *recorder) keep(s *session) error {
	j := s.journal
	j.mu.Lock()
	var ending *yaml.Node
	var notes []string
	if t, last := s.Current(), j.last(); t != nil && last != nil {
		if code, quit := t.Quit(); quit && len(last.keys) == 1 && is(last.keys[0].String(), "ctrl+c", "ctrl+d") {
			if j.entries = j.entries[:len(j.entries)-1]; j.interrupted {
				notes = append(notes, "OpenCode was still at work when you left, so the scenario will wait for that to end.")
			}
		} else if quit {
			ending = step("waitForExit", number(code))
		} else if j.stirred {
			ending = step("waitForIdle", nil)
		}
	}
	if ending != nil {
		j.append(&entry{node: ending})
	}
	j.mu.Unlock()
	draft, err := s.draft(r.path)
	if err != nil {
		return err
	}
	draft.Notes = append(draft.Notes, notes...)
	return r.write(draft)
}
