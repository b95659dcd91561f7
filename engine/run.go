package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"drive/engine/events"
	"drive/engine/model"
	"drive/engine/opencode"
	"drive/engine/relay"
	"drive/engine/render"
	"drive/engine/sandbox"
	"drive/engine/tools"
	"drive/engine/turn"
	"drive/engine/wake"
	"drive/scenario"
)

// startLimit is how long OpenCode may take to start, on a machine that may be very busy.
const startLimit = 90 * time.Second

// Options are how a scenario is run, as opposed to what it says.
type Options struct {
	// Install may be nil if the plan does not use OpenCode.
	Install *opencode.Install
	// Pool lends warm servers. Without one, every run starts its own.
	Pool    *Pool
	Goldens GoldenMode
	// Out is the folder for this run's pictures and logs.
	Out      string
	Renderer *render.Renderer
	// TimeScale multiplies every time limit; 0 means 1.
	TimeScale float64
	// Keep leaves the sandbox on disk.
	Keep bool
	// Trace puts the screen after each step in the event log.
	Trace bool
	// Observe, if set, gets each event as it happens.
	Observe func(events.Event)
	Stage   Stage
}

// Run is what all the steps of one scenario share.
type Run struct {
	Plan *Plan
	// Header is the plan's, with ${{ project }} filled in.
	Header scenario.Header
	Model  *model.Model
	Tools  *tools.Bridge
	Log    *events.Log
	// Network lies between the TUIs and the server. A program has none.
	Network *relay.Relay

	options Options
	// ctx ends, with the reason as its cause, when the run cannot go on.
	ctx context.Context
	// caller ends only when drive is told to stop.
	caller  context.Context
	abort   context.CancelCauseFunc
	changed wake.Signal
	host    *host
	look    *opencode.Look
	secrets *secrets
	goldens *goldens
	stage   stageState
	// listener serves the model and the tool bridge at url, whose path is a secret.
	listener *http.Server
	url      string
	// before is the project at the start, if a step will ask what changed.
	before sandbox.Snapshot
	// steps and agents count those that have begun.
	steps, agents atomic.Int64
	// awaited has the ids of the sessions that a TUI's request no longer waits for.
	awaited sync.Map
	lineup  lineup
	// awaitingJobs has the reason for each reply or result that waits for jobs.
	awaitingJobs sync.Map
	// workflow and its private server are nil in a sealed run.
	workflow *Workflow
	private  *opencode.Private
	turns    struct {
		sync.Mutex
		client *opencode.Client
		runner *turn.Runner
	}

	mu         sync.Mutex
	tuis       []*TUI
	endChecks  []func() error
	artifacts  []events.Artifact
	holdPipes  []*os.File
	typedHolds []*typedHold
	// claimed are the things that a step has checked, so that the next one takes another.
	claimed map[any]bool
}

// Open prepares a sealed run of the plan and, unless its launch is manual,
// starts its target. The Branch is there even with an error, and its Run must be closed.
func Open(ctx context.Context, plan *Plan, options Options) (*Branch, error) {
	b := newRun(ctx, plan, options, events.NewLog)
	var err error
	if b.host, err = b.lease(); err != nil {
		return b, place(plan.KeyPos(), err)
	}
	return b, b.open(ctx)
}

// open is for a run that has its host.
func (b *Branch) open(ctx context.Context) error {
	r := b.Run
	ctx, cancel := r.limit(ctx, startLimit)
	defer cancel()
	if err := r.prepare(ctx); err != nil {
		return place(r.Plan.KeyPos(), err)
	}
	b.Scope = b.Scope.With("project", r.host.box.Project).With("session", r.newestSession).With("resuming", false)
	if r.Header.Launch == "manual" {
		return nil
	}
	return place(r.Plan.KeyPos("program"), b.launch(ctx))
}

func newRun(ctx context.Context, plan *Plan, options Options, newLog func(func(*events.Event)) *events.Log) *Branch {
	if options.TimeScale == 0 {
		options.TimeScale = 1
	}
	r := &Run{Plan: plan, Header: plan.Header, options: options, caller: ctx, claimed: map[any]bool{}}
	r.Log = newLog(func(event *events.Event) {
		rewriteStrings(event, r.secrets.hide)
		if options.Observe != nil {
			options.Observe(*event)
		}
	})
	r.ctx, r.abort = context.WithCancelCause(ctx)
	r.secrets = newSecrets(plan.Secrets)
	r.goldens = &goldens{run: r, named: map[string]bool{}}
	return &Branch{Run: r, Scope: plan.Values}
}

func (r *Run) prepare(ctx context.Context) (err error) {
	if r.Header, err = r.Plan.HeaderIn(r.host.box.Project); err != nil {
		return err
	}
	if err := r.listen(); err != nil {
		return err
	}
	r.secrets.add(r.host.password, r.url)
	return r.layFixtures(ctx)
}

// listen starts the model, the tool bridge and the network.
func (r *Run) listen() error {
	options := model.Options{Dialect: model.Plain{}, Title: r.Header.Title, Summary: opencode.Summary, Changed: &r.changed, Log: r.Log}
	options.BeforeBreak, options.BeforeReply = r.serverRest, r.beforeReply
	options.AwaitJobs, options.HoldCommand = r.awaitJobs, r.holdCommand
	if r.Plan.UsesOpenCode() {
		options.Dialect = r.options.Install.Line
		if r.Header.OpenCode.RetryDelay != "real" {
			options.ErrorHeaders = r.options.Install.Line.QuickRetry()
		}
	}
	toolset, err := r.Toolset(r.Header.Tools)
	if err != nil {
		return err
	}
	r.Model, r.Tools = model.New(options), tools.New(toolset, options.Dialect, &r.changed, r.Log)

	mux := http.NewServeMux()
	mux.Handle("POST /v1/chat/completions", r.Model)
	mux.HandleFunc("POST /subagent", r.serveSubagentStart)
	mux.HandleFunc("POST /result", r.serveResult)
	if err = r.serve(mux); err == nil && r.Plan.UsesOpenCode() {
		r.Network, err = relay.Start(r.admit)
	}
	return err
}

// serve adds the tool bridge to mux, and serves it at r.url.
func (r *Run) serve(mux *http.ServeMux) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	secret := "/" + rand.Text()
	r.Tools.Mount(mux)
	r.listener, r.url = &http.Server{Handler: http.StripPrefix(secret, mux)}, "http://"+listener.Addr().String()+secret
	go func() { _ = r.listener.Serve(listener) }()
	return nil
}

// Close ends everything that the run started. A server that passed may go back to the pool.
func (r *Run) Close(passed bool) {
	passed = passed && r.ctx.Err() == nil
	r.abort(errors.New("the scenario has ended"))
	for _, tui := range r.allTUIs() {
		tui.Close()
	}
	if r.Network != nil {
		r.Network.Close()
	}
	if r.private != nil {
		r.private.Close()
	}
	if r.host != nil {
		r.release(passed)
	}
	r.closeHolds()
	if r.listener != nil {
		_ = r.listener.Close()
	}
}

// Project is the folder that the target works in.
func (r *Run) Project() sandbox.Folder {
	if r.workflow != nil {
		return sandbox.Folder(r.workflow.Dir)
	}
	return sandbox.Folder(r.host.box.Project)
}

// Home is the target's home folder.
func (r *Run) Home() sandbox.Folder {
	if r.workflow != nil {
		return sandbox.Folder(os.Getenv("HOME"))
	}
	return sandbox.Folder(r.host.box.Home)
}
