package engine

import (
	"context"
	"errors"

	"drive/engine/opencode"
)

var errNoServer = errors.New(`OpenCode's server is not running. Add "server: start" before this step.`)

// API is the client of the running server.
func (r *Run) API() (*opencode.Client, error) {
	if r.private != nil {
		return r.private.Client, nil
	}
	if _, client := r.host.running(); client != nil {
		return client, nil
	}
	return nil, errNoServer
}

// server is the sealed run's server, or nil.
func (r *Run) server() *opencode.Server {
	if r.host == nil {
		return nil
	}
	server, _ := r.host.running()
	return server
}

func (r *Run) newestSession() (any, error) {
	client, err := r.API()
	if err != nil {
		return nil, err
	}
	ctx, cancel := r.limit(r.ctx, r.Header.Timeout)
	defer cancel()
	id, err := client.NewestSession(ctx)
	if err == nil && id == "" {
		err = errors.New(`there is no session yet. Submit a prompt and wait for its answer first.`)
	}
	return id, err
}

// launch starts the target. The server and the TUI start side by side, since
// the network holds the TUI's requests until the server listens.
func (b *Branch) launch(ctx context.Context) error {
	if !b.Plan.UsesOpenCode() {
		return b.OpenTUI(ctx, TUIOptions{Name: FirstTUI})
	}
	server, err := b.spawnServer()
	if err != nil {
		return err
	}
	if b.Plan.headless() {
		if err = b.connectServer(ctx, server); err == nil {
			_, err = b.runner(ctx)
		}
		return err
	}
	tui, err := b.spawnTUI(TUIOptions{Name: FirstTUI})
	if err != nil {
		return err
	}
	if err := b.connectServer(ctx, server); err != nil {
		return err
	}
	return b.awaitTUI(ctx, tui)
}

// StartServer starts the server, and waits until every TUI has found it.
func (b *Branch) StartServer(ctx context.Context) error {
	if b.server() != nil {
		return errors.New(`the server is already running. To start it afresh, use "server: restart".`)
	}
	server, err := b.spawnServer()
	if err != nil {
		return err
	}
	if err := b.connectServer(ctx, server); err != nil {
		return err
	}
	return b.awaitReconnection(ctx)
}

// spawnServer starts a server unless the host came with one, and aborts the run if it dies.
func (r *Run) spawnServer() (*opencode.Server, error) {
	h := r.host
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.server == nil {
		server, err := r.options.Install.Serve(h.box.Root, r.Env())
		if err != nil {
			return nil, err
		}
		h.server, h.client = server, r.options.Install.Client(server, h.password, h.box.Project)
	}
	server := h.server
	h.logs = append(h.logs, server)
	go func() {
		select {
		case <-server.Exited():
			if current, _ := h.running(); current == server {
				r.abort(server.Death())
			}
		case <-r.ctx.Done():
		}
	}()
	return server, nil
}

func (b *Branch) connectServer(ctx context.Context, server *opencode.Server) error {
	if err := server.Listening(ctx); err != nil {
		if timeout, ok := errors.AsType[timeoutError](err); ok {
			return timeout.because("OpenCode's server has not started. The last that it printed:\n" + server.Log.LastLines(15))
		}
		return err
	}
	client, err := b.API()
	if err == nil {
		err = client.WatchLoading(ctx, server.Log)
	}
	if err != nil {
		return err
	}
	b.Network.Forward(server.Address)
	return b.checkLoaded(ctx)
}

// StopServer ends the server, at once if kill is set. Its open calls are cancelled.
func (b *Branch) StopServer(ctx context.Context, kill bool) error {
	server := b.host.disown()
	switch {
	case server == nil:
		return errNoServer
	case kill:
		server.Kill()
	default:
		server.Stop()
	}
	b.Tools.CancelOpen()
	return b.awaitDisconnection(ctx)
}

// awaitDisconnection waits until every TUI has noticed that its server is gone.
func (b *Branch) awaitDisconnection(ctx context.Context) error {
	return b.awaitLinks(ctx, false, "has not noticed that the server is gone")
}

// awaitReconnection waits until every TUI is back with its server.
func (b *Branch) awaitReconnection(ctx context.Context) error {
	return b.awaitLinks(ctx, true, "has not found the server again")
}

func (b *Branch) awaitLinks(ctx context.Context, connected bool, otherwise string) error {
	return b.Poll(ctx, func() error {
		for i, t := range b.openTUIs() {
			linked := b.Network.Streams() > i
			if b.options.Install.Line.Abilities().ShowsConnection {
				linked = !b.look.Disconnected(t.Screen())
			}
			if linked != connected {
				return NotYetf("%s %s.", t.subject(), otherwise)
			}
		}
		return nil
	})
}
