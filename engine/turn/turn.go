package turn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"drive/engine/opencode"
)

// interruptLimit is how long a session gets to come to rest.
const interruptLimit = 10 * time.Second

// Unattended is what the model is told when it asks, and there is no Request.Ask.
const Unattended = "Nobody is there to ask. Go on without this."

// Request is a prompt, and how to run its turn.
type Request struct {
	opencode.Submission
	// Session is the one to continue. Without it there is a new one, called Title.
	Session, Title string
	// Rules, unless nil, win over the user's from this turn on. See Runner.Offering.
	Rules []opencode.Rule
	// Observe, if set, gets the turn's updates in order, on the goroutine that called Run: Accepted,
	// Delivered, and then any of Requested, Said, Responded, Called, Returned and Asked.
	Observe func(opencode.Update)
	// Interrupting, if set, is called just before the session is interrupted, while it still waits for whatever held it up.
	Interrupting func(session string)
	// Ask, if set, settles the asks of the session and its subagents, each on a
	// goroutine of its own. It must return once ctx ends. Without it all are refused.
	Ask func(ctx context.Context, ask opencode.Ask) opencode.Reply
}

// Progress is how far a prompt got.
type Progress int

// The stages of a prompt.
const (
	Unsent Progress = iota
	// Accepted by the server.
	Accepted
	// Delivered to the session, which works on it.
	Delivered
	// Answered in full.
	Answered
)

func (p Progress) String() string {
	return [...]string{"unsent", "accepted", "delivered", "answered"}[p]
}

// Result is what came of a Request, even of one that failed.
type Result struct {
	// Session is empty if none could be created.
	Session  string
	Progress Progress
	// Text is the answer: what the model said after its last tool call.
	Text string
}

// turn is one call of Run.
type turn struct {
	*Runner
	Request
	result Result
	inbox  *inbox
	// prompt is the id of the Delivered that is meant for this turn.
	prompt string
	asking sync.WaitGroup
}

// Run sends a prompt and waits for the answer. Turns in one session take place one after
// another. To interrupt a turn, end ctx: Run returns its cause once the session is at rest.
func (r *Runner) Run(ctx context.Context, request Request) (Result, error) {
	t := &turn{Runner: r, Request: request, result: Result{Session: request.Session}}
	if t.Observe == nil {
		t.Observe = func(opencode.Update) {}
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer t.asking.Wait()
	defer fail(nil)
	defer context.AfterFunc(r.alive, func() { fail(r.Err()) })()
	err := t.run(ctx, fail)
	switch {
	case err != nil && ctx.Err() != nil:
		err = context.Cause(ctx)
	case opencode.NotFound(err) && request.Session != "":
		err = fmt.Errorf("OpenCode has no session %s. It may have been deleted.", request.Session)
	}
	return t.result, err
}

func (t *turn) run(ctx context.Context, fail context.CancelCauseFunc) (err error) {
	if _, err := t.findAgent(t.Agent); err != nil {
		return err
	}
	if t.Session == "" {
		if t.result.Session, err = t.client.CreateSession(ctx, t.Title, t.Rules); err != nil {
			return err
		}
	}
	inbox, leave, err := t.occupy(ctx, t.result.Session)
	if err != nil {
		return err
	}
	defer leave()
	t.inbox = inbox
	if t.Session != "" && t.Rules != nil {
		if err := t.client.Permit(ctx, t.Session, t.Rules); err != nil {
			return err
		}
	}
	// A request that is given up might still arrive, after the interrupt.
	sending, sent := t.outlasting(ctx)
	t.prompt, err = t.client.Prompt(sending, t.result.Session, t.Submission)
	if sent(); err != nil {
		return err
	}
	t.result.Progress = Accepted
	t.Observe(opencode.Update{Kind: opencode.Accepted, Session: t.result.Session})
	rested, err := t.follow(ctx, func(ask opencode.Ask) { t.asking.Go(func() { t.settle(ctx, ask, fail) }) })
	if !rested {
		t.interrupt(ctx)
	}
	if err != nil {
		return err
	}
	return t.readAnswer(ctx)
}

// outlasting is a context that ends a while after ctx, or with the server.
func (t *turn) outlasting(ctx context.Context) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancel(t.alive)
	detach := context.AfterFunc(ctx, func() { time.AfterFunc(interruptLimit, cancel) })
	return longer, func() { detach(); cancel() }
}

// follow takes the session's updates until the turn has ended, or ctx has.
func (t *turn) follow(ctx context.Context, asked func(opencode.Ask)) (rested bool, err error) {
	var broke error
	for {
		u, err := t.next(ctx, t.inbox)
		if err != nil {
			return false, err
		}
		switch {
		case u.Kind == opencode.Broke:
			if broke = fmt.Errorf("OpenCode gave up: %s", u.Text); t.result.Progress < Delivered {
				return true, broke
			}
		case t.result.Progress < Delivered:
			if u.Kind == opencode.Delivered && u.ID == t.prompt {
				t.result.Progress = Delivered
				t.Observe(u)
			}
		case u.Kind == opencode.Rested:
			return true, broke
		case u.Kind != opencode.Delivered:
			if u.Kind == opencode.Requested {
				broke = nil
			}
			if t.Observe(u); u.Kind == opencode.Asked {
				asked(u.Ask)
			}
		}
	}
}

func (t *turn) settle(ctx context.Context, ask opencode.Ask, fail context.CancelCauseFunc) {
	reply := opencode.Reply{Refusal: Unattended}
	if t.Ask != nil {
		reply = t.Ask(ctx, ask)
	}
	if err := t.client.Reply(ctx, ask, reply); err != nil {
		fail(err)
	}
}

// interrupt stops the session. Before it works on the prompt there is nothing to stop, and it would start later.
func (t *turn) interrupt(ctx context.Context) {
	starting, cancel := t.outlasting(ctx)
	defer cancel()
	for t.result.Progress < Delivered {
		u, err := t.next(starting, t.inbox)
		if err != nil || u.Kind == opencode.Broke {
			break
		}
		if u.Kind == opencode.Delivered && u.ID == t.prompt {
			t.result.Progress = Delivered
		}
	}
	if t.Interrupting != nil {
		t.Interrupting(t.result.Session)
	}
	stopping, cancel := t.outlasting(ctx)
	defer cancel()
	if t.client.Interrupt(stopping, t.result.Session) == nil && t.result.Progress == Delivered {
		_, _ = t.follow(stopping, func(opencode.Ask) {})
	}
}

// unfinished says, by its finish, why an answer does not count.
var unfinished = map[string]string{
	"":               "the turn ended before the model had answered.",
	"length":         "the answer is cut short, because it reached the model's limit. Ask for less at once.",
	"content-filter": "the model's provider held the answer back, with its content filter.",
	"error":          "the model's answer ended in an error.",
}

func (t *turn) readAnswer(ctx context.Context) error {
	answer, err := t.client.LastAnswer(ctx, t.result.Session)
	if answer.Finish == "tool-calls" && answer.Text == "" {
		answer.Finish = ""
	}
	if reason, bad := unfinished[answer.Finish]; err != nil || bad {
		return cmp.Or(err, errors.New(reason))
	}
	t.result.Text, t.result.Progress = answer.Text, Answered
	return nil
}
