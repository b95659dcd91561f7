package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"drive/engine/opencode"
	"drive/engine/turn"
)

// MaxBody is the most bytes that a message may have.
const MaxBody = 1 << 20

// A busy session is refused and not waited for, so that sessions that message each other cannot wait for ever.
var (
	errWorking = errors.New("the session is working on another message. Send this again once it is idle.")
	errUnknown = errors.New(`the session has an unfinished turn: another OpenCode is working on it, or was killed. Send this again once it is idle, or, if no OpenCode has it open, use "drive session send -force".`)
)

// Message is what to send, and how.
type Message struct {
	Body string
	// Timeout interrupts the turn.
	Timeout time.Duration
	// Force sends to a session whose state is unknown.
	Force bool
	// Reached, if set, is told of each stage before the answer.
	Reached func(turn.Progress)
}

// Receipt is how far a message was seen to get.
type Receipt struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Progress string `json:"progress"`
	Answer   string `json:"answer,omitempty"`
	// Error is why it got no further.
	Error string `json:"error,omitempty"`
}

// CheckBody refuses a text that could not arrive as it is.
func CheckBody(body string) error {
	switch {
	case strings.TrimSpace(body) == "":
		return errors.New("the message is empty.")
	case len(body) > MaxBody:
		return errors.New("the message is longer than 1 MB. Put the text in a file, and name that.")
	case !utf8.ValidString(body):
		return errors.New("the message is not UTF-8 text. Save it as UTF-8.")
	}
	return nil
}

// Send delivers a message and waits for the answer, since a private server's turns end with it.
func (d *Directory) Send(ctx context.Context, to Session, m Message) Receipt {
	result, err := d.send(ctx, to, m)
	receipt := Receipt{ID: to.ID, Name: to.Name, Progress: result.Progress.String(), Answer: result.Text}
	if err != nil {
		receipt.Error = cmp.Or(context.Cause(ctx), err).Error()
	}
	return receipt
}

func (d *Directory) send(ctx context.Context, to Session, m Message) (result turn.Result, err error) {
	if !isFolder(to.Folder) {
		return result, fmt.Errorf("the session is stale: its folder %s is gone.", to.Folder)
	}
	release, err := d.registry.claim(ctx, to.ID)
	if err != nil {
		return result, err
	}
	defer release()
	runner, err := d.prepare(ctx, to, m.Force)
	if err != nil {
		return result, err
	}
	defer runner.Close()

	request := turn.Request{Submission: to.kept, Session: to.ID}
	request.Text = m.Body
	request.Observe = func(u opencode.Update) {
		if stage := map[opencode.UpdateKind]turn.Progress{opencode.Accepted: turn.Accepted, opencode.Delivered: turn.Delivered}[u.Kind]; stage != turn.Unsent && m.Reached != nil {
			m.Reached(stage)
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, m.Timeout, fmt.Errorf("there was no answer within %s, so the session was interrupted. If it needs longer, raise -timeout.", m.Timeout))
	defer cancel()
	if result, err = runner.Run(ctx, request); err != nil && runner.Err() != nil {
		err = d.host.Lost(err)
	}
	return result, err
}

// prepare loads the session's project, which is slow, and only then makes sure that no turn is under way:
// a second process would run its own beside it, and the two would garble the record.
func (d *Directory) prepare(ctx context.Context, to Session, force bool) (*turn.Runner, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, errSlowStart)
	defer cancel()
	client := d.host.Client.In(to.Folder)
	runner, err := turn.Start(ctx, client)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	switch standing, looking := client.Standing(ctx, to.ID); {
	case opencode.NotFound(looking):
		err = errors.New("the session has just been deleted.")
	case looking != nil:
		err = looking
	case standing == opencode.AtWork:
		err = errWorking
	case standing == opencode.Unknown && !force:
		err = errUnknown
	default:
		return runner, nil
	}
	runner.Close()
	return nil, err
}
