package engine

import (
	"context"
	"net/http"
	"slices"
	"time"

	"drive/engine/events"
	"drive/engine/model"
	"drive/engine/opencode"
	"drive/engine/sandbox"
	"drive/engine/tools"
)

// agentLimit is how long an agent in a workflow may take, unless a timeout says otherwise.
const agentLimit = 30 * time.Minute

// Workflow is how a plan is run on the user's own OpenCode.
type Workflow struct {
	Install *opencode.Install
	// Dir is the project, and Config a further file of settings or "". Both are absolute.
	Dir, Config string
	Resuming    bool
	Checkpoints Checkpoints
	// Observe gets each event as it happens. The run keeps none.
	Observe func(events.Event)
}

// Checkpoints keeps what finished agents gave. It must be safe for concurrent use.
type Checkpoints interface {
	Find(key string) (Checkpoint, bool)
	// Save returns once the checkpoint would outlast a crash.
	Save(key string, checkpoint Checkpoint) error
}

// Checkpoint is a finished agent.
type Checkpoint struct {
	Session string `json:"session"`
	Value   any    `json:"value"`
}

// RunWorkflow does the plan's steps with the user's settings and real model, and gives its output.
// The plan must have no WorkflowProblems. The error has no secret in it.
func RunWorkflow(ctx context.Context, plan *Plan, w Workflow) (any, error) {
	b := newRun(ctx, plan, Options{Install: w.Install, Observe: w.Observe}, events.NewStream)
	b.workflow = &w
	defer b.Close(false)
	output, err := b.runWorkflow(ctx)
	if err != nil {
		return nil, b.secrets.hideIn(err)
	}
	return output, nil
}

func (b *Branch) runWorkflow(ctx context.Context) (any, error) {
	if err := b.startPrivate(ctx); err != nil {
		return nil, place(b.Plan.KeyPos(), err)
	}
	b.Scope = b.Scope.With("project", b.workflow.Dir).With("resuming", b.workflow.Resuming).With("session", func() (any, error) { return nil, errNoAgentYet })
	if err := b.DoAll(ctx, b.Plan.Steps); err != nil {
		return nil, err
	}
	return b.Plan.Output(b.Scope)
}

// startPrivate uses a sandbox only as a temporary folder that is swept up after a crash.
func (r *Run) startPrivate(ctx context.Context) (err error) {
	if r.host, err = newHost(); err != nil {
		return err
	}
	if r.Header, err = r.Plan.HeaderIn(r.workflow.Dir); err != nil {
		return err
	}
	ctx, cancel := r.limit(ctx, startLimit)
	defer cancel()
	toolset, err := r.Toolset(r.Header.Tools)
	if err != nil {
		return err
	}
	// No request reaches this model. It is there for the waits, which look at it.
	r.Model, r.Tools = model.New(model.Options{}), tools.New(toolset, r.workflow.Install.Line, &r.changed, r.Log)
	if len(toolset) > 0 {
		if err := r.serve(http.NewServeMux()); err != nil {
			return err
		}
		r.secrets.add(r.url)
	}
	if r.private, err = r.workflow.Install.ServePrivate(ctx, opencode.PrivateOptions{
		Dir: r.workflow.Dir, Config: r.workflow.Config, Env: r.headerEnv(), BridgeURL: r.url, Scratch: sandbox.Folder(r.host.box.Private),
	}); err != nil {
		return err
	}
	r.secrets.add(r.private.Password)
	go func() {
		<-r.private.Exited()
		r.abort(r.private.Death())
	}()
	_, err = r.runner(ctx)
	return err
}

// agentTime is an agent's time limit, if its step gives none.
func (r *Run) agentTime() time.Duration {
	if r.workflow != nil && !slices.Contains(r.Plan.Keys(), "timeout") {
		return agentLimit
	}
	return r.Header.Timeout
}
