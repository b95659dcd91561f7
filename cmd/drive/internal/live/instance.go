package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"drive/engine"
	"drive/engine/opencode"
	"drive/engine/render"
	"drive/engine/sandbox"
	"drive/scenario"
)

// Config is how an instance starts.
type Config struct {
	Name string
	// Script is the path of a scenario that brings it to a state. Without one, Header is the text of such a scenario.
	Script, Header string
	// Record makes a video, in which Keys and Pointer show. Keys also show in screenshots.
	Record, Keys, Pointer bool
	// Mirror, if set, lets a person see and use it.
	Mirror *engine.Mirror
	// Temporary has its folder deleted when it ends.
	Temporary bool
	Renderer  *render.Renderer
	// FindOpenCode is called at each start of a server.
	FindOpenCode func(context.Context) (*opencode.Install, error)

	// recorder, if set, has the mirror, and a person answers for the model.
	recorder *recorder
}

// Instance is a running instance, as the process that owns it sees it.
type Instance struct {
	*Entry
	registry *Registry
	config   Config
	media    string
	held     *flock.Flock
	server   *http.Server

	// ctx ends, with the reason as its cause, when the instance is to end.
	ctx context.Context
	end context.CancelCauseFunc
	// done closes once it has, and last is then what came of that.
	done chan struct{}
	last Response

	// turn is full while a request has the steps to itself.
	turn    chan struct{}
	session atomic.Pointer[session]
	// generation counts the start and the restarts.
	generation int
	// unkept is why there is no copy of what the folder held at the start, or nil.
	unkept error
	hide   func()

	mu sync.Mutex
	// interrupt cancels the request that has the turn.
	interrupt context.CancelCauseFunc
}

// glance is how long a request for only the screen waits for its turn, in which it would let the screen settle.
const glance = 100 * time.Millisecond

var (
	errStopped   = errors.New("it was stopped.")
	errQuit      = errors.New("OpenCode was closed.")
	errRestarted = errors.New("the instance was restarted.")
)

// Start returns once OpenCode is ready and the script has been played. The instance then runs until
// it is stopped or ctx ends. After an error, a folder that Init prepared is as it was.
func (r *Registry) Start(ctx context.Context, config Config) (*Instance, Response, error) {
	i := &Instance{registry: r, config: config, done: make(chan struct{}), turn: make(chan struct{}, 1), hide: func() {}}
	i.ctx, i.end = context.WithCancelCause(ctx)
	i.turn <- struct{}{}
	s, err := i.load(ctx, os.Environ())
	if err == nil {
		i.media, err = r.Media()
	}
	if err != nil {
		return nil, Response{}, err
	}
	fresh, err := r.claim(i)
	if err != nil {
		return nil, Response{}, err
	}
	sandbox.Sweep()
	i.unkept = i.keepOriginal()
	response, err := i.begin(i.ctx, s)
	if err == nil {
		i.giveTurn()
		go func() {
			<-i.ctx.Done()
			i.turn <- struct{}{}
			i.close(true, func() error { return i.retire(config.Temporary) })
		}()
		return i, response, nil
	}
	i.end(err)
	i.close(false, func() error {
		if fresh || config.Temporary || i.restoreOriginal() != nil {
			return i.retire(fresh || config.Temporary)
		}
		i.Started = time.Time{}
		return errors.Join(i.write(), sandbox.RemoveAll(i.original()))
	})
	last, _ := i.Wait()
	response.Videos = last.Videos
	return nil, response, err
}

// begin opens a session and plays its script.
func (i *Instance) begin(ctx context.Context, s *session) (response Response, err error) {
	if err := s.open(i.nextMedia()); err != nil {
		i.end(err)
		return response, err
	}
	if mirror := i.config.Mirror; mirror != nil && i.generation == 1 && i.config.recorder == nil {
		mirror.ByHand = i.byHand
		hide, err := mirror.Show(i.ctx)
		if err != nil {
			return response, err
		}
		i.hide = hide
	}
	err = s.play(ctx, s.script, &response)
	return response, err
}

func (i *Instance) byHand(t *engine.TUI, input []byte) error {
	if s := i.session.Load(); s != nil {
		return s.journal.pass(t, input)
	}
	return t.Input(input)
}

func (i *Instance) nextMedia() string {
	i.generation++
	return filepath.Join(i.media, i.Name+"-"+filepath.Base(i.dir), strconv.Itoa(i.generation))
}

// close ends OpenCode, makes the videos and frees the name. It needs the turn.
func (i *Instance) close(passed bool, settle func() error) {
	i.hide()
	var err error
	if s := i.session.Load(); s != nil {
		var unsaved error
		if recorder := i.config.recorder; recorder != nil && passed {
			unsaved = recorder.keep(s)
		}
		i.last.Videos, err = s.close(passed)
		err = errors.Join(unsaved, err)
	}
	// The socket loses its name before the folder can be started again, and serves whoever is on it to the end.
	gone, cancel := context.WithCancel(context.Background())
	cancel()
	_ = i.server.Shutdown(gone)
	err = errors.Join(err, i.registry.with(i.Name, func([]*Entry) error { return errors.Join(settle(), i.held.Close()) }))
	i.last.Failure = failure(err)
	close(i.done)
}

func (i *Instance) retire(remove bool) error {
	if remove {
		return i.remove()
	}
	if i.Ending = context.Cause(i.ctx).Error(); i.signalled() {
		i.Ending = "its process was told to end."
	}
	return errors.Join(i.write(), sandbox.RemoveAll(i.original()))
}

func (i *Instance) signalled() bool { return errors.Is(context.Cause(i.ctx), context.Canceled) }

// Wait returns once the instance has ended. The error says so if nobody asked for that.
func (i *Instance) Wait() (Response, error) {
	<-i.done
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_ = i.server.Shutdown(ctx) // Whoever asked for the stop gets the answer.
	if cause := context.Cause(i.ctx); !errors.Is(cause, errStopped) && !errors.Is(cause, errQuit) && !i.signalled() {
		return i.last, &Failure{Message: cause.Error(), Ran: true}
	}
	return i.last, i.last.Err()
}

// withTurn runs do once no other request is doing steps.
func (i *Instance) withTurn(ctx context.Context, do func(context.Context, *session) error) error {
	return i.withTurnUnless(ctx, nil, do)
}

// withTurnUnless does nothing if the turn has not come by the time that late fires.
func (i *Instance) withTurnUnless(ctx context.Context, late <-chan time.Time, do func(context.Context, *session) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(i.ctx, func() { cancel(i.ended()) })()
	select {
	case i.turn <- struct{}{}:
	case <-late:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	defer i.giveTurn()
	if i.ctx.Err() != nil {
		return i.ended()
	}
	i.mu.Lock()
	i.interrupt = cancel
	i.mu.Unlock()
	return do(ctx, i.session.Load())
}

func (i *Instance) giveTurn() {
	<-i.turn
	i.session.Load().poke()
}

func (i *Instance) ended() error {
	return fmt.Errorf("the instance has ended: %w", context.Cause(i.ctx))
}

func (i *Instance) handle(ctx context.Context, request Request) (response Response) {
	var err error
	switch {
	case request.Stop:
		i.end(errStopped)
		<-i.done
		return i.last
	case request.Restart:
		err = i.restart(ctx, request, &response)
	default:
		var late <-chan time.Time
		if len(request.Actions) == 0 && request.Save == "" {
			late = time.After(glance)
		}
		err = i.withTurnUnless(ctx, late, func(ctx context.Context, s *session) error { return s.serve(ctx, request, &response) })
	}
	if s := i.session.Load(); s != nil {
		err = cmp.Or(err, s.show(request, &response))
	} else if err == nil {
		err = errors.New("the instance is still starting, and has no screen yet.")
	}
	if response.Failure = failure(err); err != nil && i.session.Load() != nil {
		response.Failure.Message = i.session.Load().Hide(response.Failure.Message)
	}
	return response
}

// restart cancels any step that is waiting. It then replaces the TUI or, with a script, everything.
func (i *Instance) restart(ctx context.Context, request Request, response *Response) error {
	if i.config.recorder != nil {
		return errors.New("a recording cannot be restarted. Finish it, and begin another.")
	}
	var next *session
	if i.config.Script != "" {
		var err error
		if next, err = i.load(ctx, request.Env); err != nil {
			return err
		}
	}
	i.mu.Lock()
	if i.interrupt != nil {
		i.interrupt(errRestarted)
	}
	i.mu.Unlock()
	return i.withTurn(ctx, func(ctx context.Context, s *session) error {
		if next == nil {
			return s.replaceTUI(i.ctx, i.nextMedia(), response)
		}
		if i.unkept != nil {
			return fmt.Errorf("the script cannot be played afresh: %w", i.unkept)
		}
		videos, videoErr := s.close(true)
		err := i.restoreOriginal()
		if err != nil {
			i.end(err)
		} else {
			*response, err = i.begin(ctx, next)
		}
		response.Videos = videos
		return cmp.Or(err, videoErr)
	})
}

// ran marks the error of a step that was tried.
func ran(err error) error {
	if err == nil {
		return nil
	}
	f := failure(err)
	f.Ran = true
	return f
}

func failure(err error) *Failure {
	if f, is := errors.AsType[*Failure](err); is || err == nil {
		return f
	}
	return &Failure{Message: err.Error(), Placed: errors.As(err, new(*scenario.Problem))}
}
