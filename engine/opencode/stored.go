package opencode

import (
	"context"
	"encoding/json"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// serviceLimit is how long the background service gets to answer.
const serviceLimit = 10 * time.Second

// Standing is whether a session has a turn under way.
type Standing string

// The standings. All of a user's OpenCode processes share one record, but each knows only its own turns.
const (
	// AtRest has no turn open in the record.
	AtRest Standing = "idle"
	// AtWork has a turn that this server runs.
	AtWork Standing = "working"
	// Unknown may have a turn open: another process runs it, or has died.
	Unknown Standing = "unknown"
)

// Stored is one of the user's sessions.
type Stored struct {
	ID, Title, Dir string
	Updated        time.Time
	Standing       Standing
	// Kept is what a prompt must repeat, lest the session's agent and model change.
	Kept Submission
}

// storage is the part of the API about the sessions of all projects.
type storage interface {
	// stored leaves out subagents' and archived sessions. It loads no project.
	stored(ctx context.Context, install *Install) ([]Stored, error)
	// Standing looks afresh at a session of the client's project.
	Standing(ctx context.Context, session string) (Standing, error)
}

// Host is a server that has the user's sessions. It must be closed.
type Host struct {
	Client  *Client
	install *Install
	// private is nil for the background service.
	private *Private
}

// StateHome is the folder in which programs keep the user's state.
func StateHome() (string, error) {
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return state, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}

// Reach gives OpenCode 2's background service if it runs, since the user's TUIs
// run their turns there. Otherwise it starts a private server in dir.
func (i *Install) Reach(ctx context.Context, dir string) (*Host, error) {
	if client := i.service(ctx, dir); client != nil {
		return &Host{Client: client, install: i}, nil
	}
	private, err := i.ServePrivate(ctx, PrivateOptions{Dir: dir, unloaded: true})
	if err != nil {
		return nil, err
	}
	return &Host{private.Client, i, private}, nil
}

// service finds the background service as OpenCode's own clients do, but only on loopback. It gives nil if there is none.
func (i *Install) service(ctx context.Context, dir string) *Client {
	var registered struct {
		URL, Password string
		Pid           int
	}
	state, _ := StateHome()
	data, _ := os.ReadFile(filepath.Join(state, "opencode", "service.json"))
	if !i.Line.Abilities().service || json.Unmarshal(data, &registered) != nil || registered.Pid <= 0 || syscall.Kill(registered.Pid, 0) != nil {
		return nil
	}
	address, err := netip.ParseAddrPort(strings.TrimPrefix(registered.URL, "http://"))
	if err != nil || !address.Addr().IsLoopback() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, serviceLimit)
	defer cancel()
	client := i.Client(&Server{Address: address.String()}, registered.Password, dir)
	var info struct{ Pid int }
	if (apiV2{client}).getOnceReady(ctx, "/api/info", &info) != nil || info.Pid != registered.Pid {
		return nil
	}
	return client
}

// Sessions lists those of all projects, in no order, but for subagents' and archived ones.
func (h *Host) Sessions(ctx context.Context) ([]Stored, error) {
	return h.Client.stored(ctx, h.install)
}

// Lost is Private.Lost.
func (h *Host) Lost(err error) error {
	if h.private == nil {
		return err
	}
	return h.private.Lost(err)
}

// Close ends the server, unless it is the background service.
func (h *Host) Close() {
	if h.private != nil {
		h.private.Close()
	}
}
