// Package worker lets another program give the user's own OpenCode tasks in one workspace, in lines of JSON.
package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"drive/cmd/drive/internal/state"
	"drive/engine/opencode"
	"drive/engine/sandbox"
	"drive/engine/turn"
)

const startLimit = 2 * time.Minute

// tools are all that a worker has. Any other, such as OpenCode 2's for moving a session, might lead out of the workspace.
var tools = []string{"read", "edit", "glob", "grep", "shell", "question", "skill", "todowrite", "webfetch", "websearch"}

// Options say where and how a worker works.
type Options struct {
	// Find gives the OpenCode to use.
	Find func(context.Context) (*opencode.Install, error)
	// Workspace has no link in its path. Config is as in opencode.PrivateOptions.
	Workspace, Config string
	// Timeout is that of each turn.
	Timeout      time.Duration
	In           io.Reader
	Out, Verbose io.Writer
}

type worker struct {
	Options
	wire    *wire
	inbox   inbox
	asking  sync.Mutex
	install *opencode.Install
	server  *opencode.Private
	runner  *turn.Runner
	// failed is set once a turn has.
	failed bool
}

// Run works until its input has ended and every task is done. It reports whether all went well; its output says what did not.
func Run(ctx context.Context, o Options) bool {
	w := &worker{Options: o, wire: &wire{out: o.Out, verbose: o.Verbose}}
	last, err := w.serve(ctx)
	if err != nil {
		last.Type, last.Content, last.Fatal = "error", err.Error(), true
		if ctx.Err() != nil {
			last.Content = fmt.Sprintf("the worker was stopped: %v.", context.Cause(ctx))
		}
		if last.Log, err = w.writeLog(last.Content); err != nil {
			last.Content += fmt.Sprintf("\nThe failure log could not be written: %v", err)
		}
		w.wire.send(last)
	}
	return !last.Fatal && !w.failed
}

// serve gives, with an error, what is known of the turn that it broke off.
func (w *worker) serve(ctx context.Context) (last output, err error) {
	sandbox.Sweep()
	box, err := sandbox.New()
	if err != nil {
		return last, err
	}
	defer box.Close()
	starting, started := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("it took more than %s.", startLimit))
	defer started()
	if w.install, err = w.Find(starting); err != nil {
		return last, err
	}
	if w.server, err = w.install.ServePrivate(starting, opencode.PrivateOptions{Dir: w.Workspace, Config: w.Config, Fenced: true, Scratch: sandbox.Folder(box.Private)}); err != nil {
		return last, err
	}
	defer w.server.Close()
	w.wire.keepSecret(w.server.Password)
	if w.runner, err = turn.Start(starting, w.server.Client); err != nil {
		return last, err
	}
	defer w.runner.Close()
	if last, err = w.takeTurns(ctx); err != nil && w.runner.Err() != nil {
		err = w.server.Lost(w.runner.Err())
	}
	return last, err
}

func (w *worker) takeTurns(ctx context.Context) (last output, err error) {
	request := turn.Request{Title: "Worker in " + filepath.Base(w.Workspace)}
	if request.Rules, err = w.runner.Confining(tools); err != nil {
		return last, err
	}
	ctx, lost := context.WithCancelCause(ctx)
	defer lost(nil)
	defer w.runner.AfterEnd(func() { lost(w.runner.Err()) })()
	w.wire.send(output{Type: "status", Content: "ready"})
	go func() {
		defer w.inbox.close()
		w.wire.receive(w.In, w.inbox.put)
	}()
	late := fmt.Errorf("there was no result within %s, so the session was interrupted. If it needs longer, raise -timeout.", w.Timeout)
	for {
		if request.Text, err = w.inbox.next(ctx); request.Text == "" {
			return output{Session: request.Session}, err
		}
		limited, cancel := context.WithTimeoutCause(ctx, w.Timeout, late)
		last, err = w.work(limited, request)
		cancel()
		if err != nil {
			if errors.Is(err, late) || cmp.Or(ctx.Err(), w.runner.Err()) != nil {
				return last, err
			}
			last.Type, last.Content, w.failed = "error", err.Error(), true
		}
		if w.wire.send(last); last.Session != "" {
			request.Session, request.Rules = last.Session, nil
		}
	}
}

// writeLog keeps what is needed to understand a failure, where only the user can read it.
func (w *worker) writeLog(reason string) (path string, err error) {
	folder, err := state.Folder("worker")
	if err == nil {
		err = state.Make(folder)
	}
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp(folder, time.Now().Format("20060102-150405-*.log"))
	if err != nil {
		return "", err
	}
	text := fmt.Sprintf("%s\n\nWorkspace: %s\n\nThe last lines in and out:\n%s", reason, w.Workspace, &w.wire.recent)
	if w.server != nil {
		text += fmt.Sprintf("\nThe last that OpenCode %s printed:\n%s", w.install.Version, w.server.Log)
	}
	_, err = file.WriteString(w.wire.hide(text))
	return file.Name(), errors.Join(err, file.Close())
}
