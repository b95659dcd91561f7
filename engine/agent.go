package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"drive/engine/events"
	"drive/engine/opencode"
	"drive/engine/turn"
	"drive/engine/verbatim"
)

var errNoAgentYet = errors.New("no agent has run yet. Move this after an agent step")

// Task is all that decides what an agent gives. Its JSON goes into the keys of checkpoints, so it must not change.
type Task struct {
	Prompt       string `json:"prompt"`
	Agent        string `json:"agent,omitempty"`
	Model        string `json:"model,omitempty"`
	Instructions string `json:"instructions,omitempty"`
	// Session is a name, which the first agent to use gives to its new session, or an id.
	Session string         `json:"session,omitempty"`
	Schema  map[string]any `json:"schema,omitzero"`
	// Tools are all that is offered, unless it is nil.
	Tools []string `json:"tools,omitzero"`
}

// Key is that of the task's checkpoint, at a place in a workflow.
func (t Task) Key(place string) string {
	return fmt.Sprintf("%s %x", place, sha256.Sum256(verbatim.Line(t)))
}

// agentError is the failure of an agent that ran, as opposed to a mistake in a test's script.
type agentError struct{ error }

func (e agentError) Unwrap() error { return e.error }

// Agent runs the task, unless it has a checkpoint, and gives its value.
// first is the task as it is when the run is not resuming.
func (b *Branch) Agent(ctx context.Context, label string, task, first Task) (_ any, err error) {
	name := task.Session
	task, key := b.continued(task), b.continued(first).Key(b.nextPlace())
	label = cmp.Or(label, fmt.Sprintf("%.60s", firstLine(b.secrets.hide(task.Prompt))))
	log := &agentLog{Run: b.Run, number: int(b.agents.Add(1))}
	log.add(events.Agent{Kind: events.Started, Name: label, Text: task.Prompt})

	end := events.Agent{Kind: events.Restored}
	done, restored := b.checkpoint(key)
	if !restored {
		end.Kind = events.Ended
		if done, err = b.converse(ctx, label, task, log); err == nil {
			err = b.saveCheckpoint(key, done)
		}
	}
	if end.ID, end.Text = done.Session, AsText(done.Value); err != nil {
		end.Failed, end.Text = true, err.Error()
	}
	if errors.Is(err, errOtherItem) || err != nil && b.caller.Err() != nil {
		end = events.Agent{Kind: events.Stopped, ID: done.Session}
	}
	if log.add(end); err != nil {
		return nil, err
	}
	task.Session = done.Session
	b.remember(name, task)
	return done.Value, nil
}

// continued gives the task the id of its session, or "" for a new one, and what that session keeps from its last turn.
func (b *Branch) continued(task Task) Task {
	found, known := b.sessions.Lookup(task.Session)
	last, _ := found.(Task)
	if known || !opencode.IsSessionID(task.Session) {
		task.Session = last.Session
	}
	task.Agent, task.Model, task.Instructions = cmp.Or(task.Agent, last.Agent), cmp.Or(task.Model, last.Model), cmp.Or(task.Instructions, last.Instructions)
	return task
}

// remember notes what a later turn in the task's session needs.
func (b *Branch) remember(name string, task Task) {
	kept := Task{Session: task.Session, Agent: task.Agent, Model: task.Model, Instructions: task.Instructions}
	b.sessions = b.sessions.With(kept.Session, kept)
	if name != "" {
		b.sessions = b.sessions.With(name, kept)
	}
	if b.workflow != nil || b.Plan.headless() {
		b.Scope = b.Scope.With("session", task.Session)
	}
}

func (r *Run) checkpoint(key string) (Checkpoint, bool) {
	if r.workflow == nil {
		return Checkpoint{}, false
	}
	return r.workflow.Checkpoints.Find(key)
}

// saveCheckpoint ends the run if it fails, since whatever followed would be lost as well.
func (r *Run) saveCheckpoint(key string, done Checkpoint) error {
	if r.workflow == nil {
		return nil
	}
	err := r.workflow.Checkpoints.Save(key, done)
	if err != nil {
		r.abort(err)
	}
	return err
}

// converse asks once more for an answer that does not fit the task's schema.
func (b *Branch) converse(ctx context.Context, label string, task Task, log *agentLog) (done Checkpoint, err error) {
	runner, err := b.runner(ctx)
	if err != nil {
		return done, err
	}
	request := turn.Request{
		Submission: opencode.Submission{Text: task.Prompt, Agent: task.Agent, Model: task.Model, Instructions: task.Instructions},
		Session:    task.Session, Title: b.secrets.hide(label), Observe: log.observe,
	}
	var gap string
	request.Interrupting = func(session string) { gap = b.scriptGap(session) }
	if task.Tools != nil {
		if request.Rules, err = runner.Offering(task.Agent, task.Tools); err != nil {
			return done, agentError{err}
		}
	}
	if task.Schema != nil {
		request.Text += "\n\n" + askForJSON(task.Schema)
	}
	for again := true; ; again = false {
		result, err := runner.Run(ctx, request)
		if done.Session = result.Session; err != nil {
			return done, b.turnError(ctx, runner, gap, err)
		}
		value, misfit := readAnswer(result.Text, task.Schema)
		if misfit == nil {
			return Checkpoint{result.Session, value}, nil
		} else if !again {
			return done, agentError{fmt.Errorf("the agent was asked twice, and its answer still %w\nThe answer: %s", misfit, b.Quote(result.Text))}
		}
		request.Session, request.Rules = result.Session, nil
		request.Text = fmt.Sprintf("That answer %v\n\n%s", misfit, askForJSON(task.Schema))
	}
}

func (b *Branch) turnError(ctx context.Context, runner *turn.Runner, gap string, err error) error {
	timeout, late := errors.AsType[timeoutError](context.Cause(ctx))
	switch {
	case b.workflow != nil && runner.Err() != nil:
		b.abort(b.private.Lost(runner.Err()))
		return context.Cause(b.ctx)
	case !late:
		return agentError{err}
	}
	if gap != "" {
		return explained{timeout.because("the agent has not answered.\n" + gap)}
	}
	return agentError{explained{timeout.because(`the agent has not answered, so it was interrupted. If it needs longer, give it a "timeout".`)}}
}

// runner is the turn runner of the server that runs now.
func (r *Run) runner(ctx context.Context) (*turn.Runner, error) {
	client, err := r.API()
	if err != nil {
		return nil, err
	}
	r.turns.Lock()
	defer r.turns.Unlock()
	if r.turns.client != client {
		runner, err := turn.Start(ctx, client)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(r.ctx, runner.Close)
		r.turns.client, r.turns.runner = client, runner
	}
	return r.turns.runner, nil
}
