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

	"drive/engine"
	"drive/engine/model"
	"drive/engine/report"
	"drive/engine/tools"
	"drive/steps"
)

const (
	answerHelp = `What should the model answer? Type its words, or:
  $ ls           to have it run a shell command
  queue: {...}   for any other reply ("drive steps queue" shows them)`
	resultHelp = `What should the tool give? Type its output, or:
  fail: ...        to have it break
  succeed: {...}   for any other result ("drive steps succeed" shows them)`
	inputHelp = `End a line with \ to add another. Ctrl+C finishes the recording.`
)

// question is what a recording asks the person, who plays the model and the controlled tools.
type question struct {
	who, says, help string
	answer          func(ctx context.Context, text string) error
	// stock is the answer if the person has left.
	stock string
}

// question is about the oldest request that waits or else the oldest open call. It is nil if there is neither.
func (s *session) question() *question {
	if waiting := s.Model.Waiting(); len(waiting) > 0 {
		request := waiting[0]
		return &question{
			who:  map[bool]string{false: "OpenCode", true: "A subagent"}[request.Subagent] + " says to the model",
			says: s.Clip(request.News()), help: answerHelp,
			answer: func(ctx context.Context, text string) error { return s.answer(ctx, request, text) },
			stock:  StockAnswer,
		}
	}
	if open := s.Tools.Open(); len(open) > 0 {
		call := open[0]
		return &question{
			who: "The model calls the tool " + report.Safe(call.Tool), says: s.Clip(call.InputJSON()), help: resultHelp,
			answer: func(ctx context.Context, text string) error { return s.giveResult(ctx, call, text) },
			stock:  "fail: The recording ended here.",
		}
	}
	return nil
}

// ask has the person answer a question. The error is io.EOF if they would rather finish.
func (r *recorder) ask(ctx context.Context, q *question) error {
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
	fmt.Fprintf(console, "\n%s:\n  %s\n%s\n%s\n", q.who, strings.ReplaceAll(report.Safe(q.says), "\n", "\n  "), q.help, inputHelp)
	for {
		text, err := readAnswer(ctx, console)
		if err != nil {
			return err
		}
		if err = r.withTurn(ctx, func(ctx context.Context, _ *session) error { return q.answer(ctx, text) }); err == nil || ctx.Err() != nil || r.ctx.Err() != nil {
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
	} else if when := s.journal.unserved(request); when != "" {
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
	s.journal.beforeAnswer()
	before := s.Model.Queued()
	err = s.Do(ctx, parsed)
	e := &entry{node: parse([]byte(written)), checks: s.collect(&Response{}), reply: s.Model.Newest()}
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

// giveResult takes a call, and gives it the result that the person wrote.
func (s *session) giveResult(ctx context.Context, call *tools.Call, text string) error {
	result := step("succeed", literal(text))
	if strings.HasPrefix(text, "succeed:") || strings.HasPrefix(text, "fail:") {
		if _, err := steps.Language().ParseStep("answer", text); err != nil {
			return err
		}
		result = parse([]byte(text))
	}
	if call.Status() != tools.Open {
		return nil // OpenCode has cancelled it meanwhile.
	}
	s.journal.beforeAnswer()
	if !slices.ContainsFunc(s.Taken, func(taken engine.TakenCall) bool { return taken.Call == call }) {
		which := literal(call.Tool)
		if len(s.Tools.Open()) > 1 { // They may come in another order next time.
			which = flow("call", which, "input", parse([]byte(literal(call.InputJSON()).Value)))
		}
		if err := s.doOwn(ctx, step("take", which)); err != nil {
			return err
		}
	}
	return s.doOwn(ctx, result)
}
