package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"drive/engine/cast"
	"drive/engine/opencode"
	"drive/engine/proc"
	"drive/engine/terminal"
	"drive/scenario"
)

// TUI is one terminal of a run: an OpenCode TUI, or the scenario's program.
type TUI struct {
	Name string

	run       *Run
	session   *terminal.Session
	theme     terminal.Theme
	recording *cast.Writer
	stderr    proc.Tail
	disown    func()
	socketURL string
	// socket is nil if there is no semantic tree.
	socket atomic.Pointer[opencode.Socket]
	// pastNodes are the semantic nodes that were ever seen, without their boxes.
	pastNodes []opencode.Node
	// complaint is a load problem that a screen showed.
	complaint atomic.Pointer[string]
	// watcher, if set, is shown every screen.
	watcher atomic.Pointer[func(*terminal.Screen)]
	// mayExit is set once the scenario has dealt with the process's end; closed once drive has ended it.
	mayExit, closed atomic.Bool
	// pointer is where the mouse is, and button the one that is down.
	pointer image.Point
	button  terminal.Button
	// settled is the last screen that was found idle, if there was no input since.
	settled *terminal.Screen
	// presses are the keys since the last screenshot or other input.
	presses []terminal.Key
	hand    hand

	// record is what recordPos says about a video, or nil.
	record    *scenario.Record
	recordPos scenario.Pos
	// ready is how far the recording had got when OpenCode took input.
	ready time.Duration
	// kept and video are the files that were made of the recording; keptCut is set if kept lacks its end.
	kept, video string
	keptCut     bool
}

// TUIOptions describe a new TUI.
type TUIOptions struct {
	Name string
	// Viewport is the header's if nil.
	Viewport *scenario.Viewport
	// Continue opens the newest session instead of the home screen.
	Continue bool
	// Record is the header's if nil.
	Record  *scenario.Record
	session string
}

// TUI is the one that screen steps act on.
func (b *Branch) TUI() (*TUI, error) {
	if b.tui == nil {
		return nil, errors.New(`no TUI is open. Add "openTui" or "useTui" before this step.`)
	}
	return b.tui, nil
}

// OpenTUI starts a TUI, waits until it is ready, and makes it the current one.
func (b *Branch) OpenTUI(ctx context.Context, options TUIOptions) error {
	if b.namedTUI(options.Name) != nil {
		return fmt.Errorf("a TUI called %q is already open. Give this one another name.", options.Name)
	}
	if _, err := b.API(); err != nil && b.Plan.UsesOpenCode() {
		return err
	}
	if options.Continue {
		id, err := b.newestSession()
		if err != nil {
			return err
		}
		options.session = id.(string)
	}
	tui, err := b.spawnTUI(options)
	if err != nil {
		return err
	}
	return b.awaitTUI(ctx, tui)
}

// UseTUI makes an open TUI the current one.
func (b *Branch) UseTUI(name string) error {
	tui := b.namedTUI(name)
	if tui == nil {
		return fmt.Errorf("no TUI called %q is open at this point.", name)
	}
	b.use(tui)
	return nil
}

// CloseTUI ends a TUI, the current one if name is "". If it was current, the oldest open one takes over.
func (b *Branch) CloseTUI(ctx context.Context, name string) error {
	current := b.tui
	if name != "" {
		if err := b.UseTUI(name); err != nil {
			return err
		}
	}
	closing, err := b.TUI()
	if err != nil {
		return err
	}
	// What it was last given, and a crash over that, must not be lost on one run and seen on the next.
	if err := cmp.Or(closing.Rest(ctx), b.unexpectedExit()); err != nil {
		return err
	}
	closing.Close()
	if current == closing {
		current = nil
		if open := b.openTUIs(); len(open) > 0 {
			current = open[0]
		}
	}
	b.use(current)
	return nil
}

func (r *Run) allTUIs() []*TUI {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.tuis)
}

func (r *Run) openTUIs() []*TUI {
	return slices.DeleteFunc(r.allTUIs(), func(t *TUI) bool { return t.mayExit.Load() })
}

func (r *Run) namedTUI(name string) *TUI {
	for _, tui := range r.openTUIs() {
		if tui.Name == name {
			return tui
		}
	}
	return nil
}

func (b *Branch) spawnTUI(options TUIOptions) (*TUI, error) {
	t := &TUI{Name: options.Name, run: b.Run}
	t.record, t.recordPos = b.recordOf(options)
	if b.Header.Terminal.Background == "light" {
		t.theme = terminal.Light
	}
	cmd, err := t.command(options.session)
	if err != nil {
		return nil, err
	}
	size := terminal.Size(*cmp.Or(options.Viewport, &b.Header.Viewport))
	if t.recording, err = cast.Create(filepath.Join(b.host.box.Private, fmt.Sprintf("tui-%d.cast", b.stage.spawned.Add(1))), cast.NewHeader(size, t.theme)); err != nil {
		return nil, err
	}
	t.session, err = terminal.Start(cmd, terminal.Options{Size: size, Theme: t.theme, OnOutput: t.recording.Output, OnScreen: t.showed})
	if err != nil {
		t.recording.Close()
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("there is no program called %q. Check the name, or install it.", cmd.Args[0])
		}
		return nil, fmt.Errorf("%s does not start: %w", cmd.Args[0], err)
	}
	b.mu.Lock()
	b.tuis = append(b.tuis, t)
	b.mu.Unlock()
	b.use(t)
	t.disown, err = proc.Own(t.session.Pid())
	go t.watch()
	return t, err
}

func (t *TUI) command(session string) (*exec.Cmd, error) {
	r, box := t.run, t.run.host.box
	if program := r.Header.Command(); program != nil {
		cmd := exec.Command(program[0], program[1:]...)
		cmd.Dir, cmd.Env = box.Project, r.Env()
		return cmd, nil
	}
	env := r.Env()
	if r.options.Install.Line.Abilities().Socket {
		url, socketEnv, err := opencode.OfferSocket(box)
		if err != nil {
			return nil, err
		}
		t.socketURL, env = url, append(env, socketEnv...)
	}
	cmd := r.options.Install.TUI(box.Project, env, r.Network.URL(), session)
	cmd.Stderr = &t.stderr // It prints there while it draws.
	return cmd, nil
}

func (t *TUI) showed(screen *terminal.Screen) {
	if t.run.look != nil && t.complaint.Load() == nil {
		if complaint := opencode.Complaint(screen); complaint != "" {
			t.complaint.Store(&complaint)
		}
	}
	if watcher := t.watcher.Load(); watcher != nil {
		(*watcher)(screen)
	}
	t.run.changed.Notify()
}

// awaitTUI waits until an OpenCode TUI takes input, and negotiates its semantic socket.
func (b *Branch) awaitTUI(ctx context.Context, t *TUI) error {
	if b.look == nil {
		return nil
	}
	if err := b.Await(ctx, func() error {
		if b.look.Ready(t.Screen()) {
			return nil
		}
		return NotYetf("OpenCode's TUI is not ready. The last that it printed:\n%s", t.stderr.LastLines(10))
	}); err != nil {
		return err
	}
	t.ready = t.recording.Extent().Length
	refusal := fmt.Errorf("OpenCode %s has none", b.options.Install.Version)
	if t.socketURL != "" {
		var socket *opencode.Socket
		socket, refusal = opencode.DialSocket(ctx, t.socketURL, b.Scale(max(b.Header.Timeout, socketPatience)))
		t.socket.Store(socket)
	}
	if errors.Is(refusal, opencode.ErrSocket) {
		return refusal
	}
	if refusal != nil && b.Header.OpenCode.Compatibility == "required" {
		return b.Plan.KeyPos("opencode", "compatibility").Problemf("the scenario requires OpenCode's semantic socket, but %v. Use OpenCode 2, or remove this line.", refusal)
	}
	return b.checkLoaded(ctx)
}

// Screen is what the TUI shows now.
func (t *TUI) Screen() *terminal.Screen {
	screen, _ := t.session.Screen()
	return screen
}

// picture is the screen in a frame, for a message.
func (t *TUI) picture() string {
	lines := strings.Split(strings.TrimRight(t.run.secrets.hideOnScreen(t.Screen()).String(), "\n"), "\n")
	// One blank row says as much as ten.
	lines = slices.CompactFunc(lines, func(a, b string) bool { return a == "" && b == "" })
	return "│" + strings.Join(lines, "\n│")
}

// Close ends the process, and keeps its last screen.
func (t *TUI) Close() {
	if t.closed.Swap(true) {
		return
	}
	t.mayExit.Store(true)
	t.session.Close()
	if t.socket.Load() != nil {
		t.socket.Load().Close()
	}
	if t.disown != nil {
		t.disown()
	}
	_ = t.recording.Close()
}

// fileStem starts the names of the files that are kept of the TUI.
func (t *TUI) fileStem() string {
	return "tui-" + strings.ReplaceAll(t.run.secrets.hide(t.Name), secretLabel, "secret")
}
