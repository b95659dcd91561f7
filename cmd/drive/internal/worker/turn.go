package worker

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"drive/engine/opencode"
	"drive/engine/sandbox"
	"drive/engine/turn"
	"drive/engine/wake"
)

// callLimit is how long an ask waits for news of its call. It may belong to none.
const callLimit = 5 * time.Second

// work runs one turn. The line that ends it has the answer unless there is an error, and the changed files in any case.
func (w *worker) work(ctx context.Context, request turn.Request) (end output, err error) {
	var said strings.Builder
	// OpenCode 1 may ask before it has told of the call that asks, and of the words that lead up to it.
	var calls atomic.Int32
	var called wake.Signal
	request.Ask = func(ctx context.Context, ask opencode.Ask) opencode.Reply {
		waiting, cancel := context.WithTimeout(ctx, callLimit)
		defer cancel()
		_ = called.Until(waiting, func() bool { return calls.Load() > 0 })
		return w.ask(ctx, ask)
	}
	request.Observe = func(u opencode.Update) {
		switch u.Kind {
		case opencode.Delivered:
			w.wire.send(output{Type: "status", Content: "working", Session: u.Session})
		case opencode.Requested:
			said.Reset()
		case opencode.Said:
			said.WriteString(u.Text)
		case opencode.Called: // So what was said is not the answer.
			if strings.TrimSpace(said.String()) != "" {
				w.wire.send(output{Type: "message", Content: said.String()})
			}
			said.Reset()
			w.wire.send(output{Type: "status", Content: "tool", Tool: u.Tool})
			calls.Add(1)
			called.Notify()
		case opencode.Returned:
			calls.Add(-1)
		}
	}
	workspace := sandbox.Folder(w.Workspace)
	before, err := workspace.Snapshot()
	if err != nil {
		return end, fmt.Errorf("the workspace cannot be read: %w", err)
	}
	result, err := w.runner.Run(ctx, request)
	end = output{Type: "result", Content: result.Text, Session: result.Session}
	if after, unread := workspace.Snapshot(); unread != nil {
		end.Summary = fmt.Sprintf("The changed files are not known: %v", unread)
	} else {
		end.Files = append([]sandbox.Change{}, after.Since(before)...)
		end.Summary = summary(end.Files)
	}
	return end, err
}

func summary(changes []sandbox.Change) string {
	if len(changes) == 0 {
		return "No file changed."
	}
	counts := map[sandbox.ChangeKind]int{}
	for _, change := range changes {
		counts[change.Kind]++
	}
	return fmt.Sprintf("%d added, %d modified, %d deleted.", counts[sandbox.Added], counts[sandbox.Modified], counts[sandbox.Deleted])
}

// ask puts OpenCode's questions to the caller, one at a time.
func (w *worker) ask(ctx context.Context, ask opencode.Ask) (reply opencode.Reply) {
	w.asking.Lock()
	defer w.asking.Unlock()
	questions := ask.Questions
	if ask.Action != "" {
		questions = []opencode.Question{{Text: fmt.Sprintf("Allow %s: %s?", ask.Action, strings.Join(ask.Resources, ", ")), Options: []string{"yes", "no"}}}
	}
	for _, q := range questions {
		answer := ""
		if ctx.Err() == nil {
			answer = w.inbox.ask(ctx, func() {
				w.wire.send(output{Type: "message", Content: q.Text, Question: true, Options: q.Options, Multiple: q.Multiple})
			})
		}
		switch {
		case answer == "":
			return opencode.Reply{Refusal: turn.Unattended}
		case ask.Action != "" && !strings.EqualFold(strings.TrimSpace(answer), "yes"):
			return opencode.Reply{Refusal: "The user did not allow this, and said: " + answer}
		case q.Multiple:
			reply.Answers = append(reply.Answers, strings.Split(strings.TrimSpace(answer), "\n"))
		default:
			reply.Answers = append(reply.Answers, []string{answer})
		}
	}
	return reply
}
