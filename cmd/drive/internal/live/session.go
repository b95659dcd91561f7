package live

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"gopkg.in/yaml.v3"

	"drive/engine"
	"drive/engine/events"
	"drive/engine/opencode"
	"drive/engine/terminal"
	"drive/scenario"
	"drive/steps"
)

// session is one run of the engine in an instance. A restart with a script begins a new one.
// What is not atomic, or the journal's, needs the instance's turn.
type session struct {
	*engine.Branch
	instance *Instance
	plan     *engine.Plan
	install  *opencode.Install
	// header is the script's YAML without its steps, whose paths start from dir.
	header *yaml.Node
	dir    string
	script []action

	journal *journal
	poked   chan struct{}
	closed  atomic.Bool
	// env is that of whoever sent the current step.
	env atomic.Pointer[[]string]
	// stockDue is set from a prompt that nothing was queued for, until its answer has been waited for.
	stockDue bool

	// media is the folder for pictures and videos, and names has the pictures' in it.
	media  string
	names  goldenNames
	videos []string
}

// usualViewport is that of a scenario which names none.
var usualViewport = scenario.Viewport{Cols: 100, Rows: 30}

// ViewportIn is the header for as much of a viewport as the mirror has room for.
func ViewportIn(mirror *engine.Mirror, most scenario.Viewport) string {
	size := mirror.Size()
	return fmt.Sprintf("viewport: %dx%d", min(size.Cols, most.Cols), min(size.Rows, most.Rows))
}

// load reads the script and checks that it can run. It starts nothing.
func (i *Instance) load(ctx context.Context, env []string) (*session, error) {
	config := i.config
	s := &session{instance: i, poked: make(chan struct{}, 1), journal: newJournal(config.recorder != nil)}
	s.env.Store(&env)
	path, text := cmp.Or(config.Script, "header"), []byte(config.Header)
	var err error
	if config.Script != "" {
		if text, err = scenario.ReadText(path); err != nil {
			return nil, err
		}
	}
	if s.dir, err = filepath.Abs(filepath.Dir(path)); err != nil {
		return nil, err
	}
	// The loader has the words for text that is no scenario, and wants at least one step.
	s.header = parse(text)
	if len(bytes.TrimSpace(text)) == 0 {
		s.header = mapping()
	}
	listed := resolved(field(s.header, "steps"))
	emptyList := listed != nil && len(listed.Content) == 0 && listed.Value == ""
	if emptyList {
		set(s.header, "steps", nil)
	}
	scripted := s.header == nil || s.header.Kind != yaml.MappingNode || field(s.header, "steps") != nil
	if !scripted {
		if emptyList || s.header.Style == yaml.FlowStyle {
			if s.header.Style, text = 0, nil; len(s.header.Content) > 0 {
				text = encode(s.header)
			}
		}
		if mirror := config.Mirror; mirror != nil && field(s.header, "viewport") == nil && mirror.Fits(terminal.Size(usualViewport)) != nil {
			line := ViewportIn(mirror, usualViewport)
			set(s.header, "viewport", field(parse([]byte(line)), "viewport"))
			text = append(text, "\n"+line...)
		}
		text = append(text, "\nsteps: [waitForIdle]"...)
	}
	plans, err := steps.Language().PlansOf(path, text, scenario.Inputs{LookupEnv: s.lookupEnv})
	if err != nil {
		return nil, err
	}
	s.plan = plans[0]
	if len(plans) > 1 {
		return nil, s.plan.KeyPos("matrix").Problemf(`an instance plays one scenario, and this matrix makes %d. Move the values that you want to "vars".`, len(plans))
	}
	if err := s.fit(ctx); err != nil {
		return nil, err
	}
	if written := field(s.header, "steps"); scripted {
		for n, step := range s.plan.Steps {
			if err := s.plan.Admit(step, s.install); err != nil {
				return nil, err
			}
			s.script = append(s.script, action{step: step, node: resolved(written).Content[n], dir: s.dir, scripted: true})
		}
	}
	return s, nil
}

// fit changes the plan as the config asks, and makes sure that this machine can run it.
func (s *session) fit(ctx context.Context) (err error) {
	config, header := s.instance.config, &s.plan.Header
	header.Skip = ""
	if config.Record {
		header.Record = cmp.Or(header.Record, scenario.NewRecord(false, false))
		header.Record.On, header.Record.Keys = true, header.Record.Keys || config.Keys
		header.Record.Pointer = cmp.Or(header.Record.Pointer, scenario.NewRecord(false, config.Pointer).Pointer)
	}
	if s.plan.UsesOpenCode() {
		if s.install, err = config.FindOpenCode(ctx); err != nil {
			return err
		}
	}
	if reason := s.plan.Skip(s.install); reason != "" {
		return s.plan.KeyPos("opencode", "versions").Problemf("this script is %s. Name another OpenCode with -opencode.", reason)
	}
	if problems := slices.Concat(s.plan.Unsupported(s.install), s.plan.Unrecordable()); len(problems) > 0 {
		return s.unplaced(problems.Sorted())
	}
	if config.Mirror != nil {
		return config.Mirror.Fits(terminal.Size(header.Viewport))
	}
	return nil
}

// unplaced drops the position from an error about a script that the user did not write.
func (s *session) unplaced(err error) error {
	if s.instance.config.Script == "" {
		return bare(err)
	}
	return err
}

// lookupEnv makes a secret of each value that a step reads.
func (s *session) lookupEnv(name string) (string, bool) {
	for _, entry := range *s.env.Load() {
		if value, is := strings.CutPrefix(entry, name+"="); is {
			s.journal.noteSecret(name, value)
			return value, true
		}
	}
	return "", false
}

func (s *session) open(media string) (err error) {
	i := s.instance
	options := engine.Options{Install: s.install, Out: media, Renderer: i.config.Renderer, Stage: engine.Stage{Mirror: i.config.Mirror, Keys: i.config.Keys}}
	s.media, s.names = media, goldenNames{}
	s.Branch, err = engine.OpenLive(i.ctx, s.plan, options, engine.Live{Home: i.Home(), Project: i.Project(), Database: os.Getenv("OPENCODE_DRIVE_DB")})
	if err != nil {
		message := s.Hide(s.unplaced(err).Error())
		s.Close(false)
		return &Failure{Message: message, Placed: i.config.Script != "", Ran: true}
	}
	s.journal.begin(s.Run)
	i.session.Store(s)
	go s.attend()
	return nil
}

// attend does what no request asks for, until the run ends.
func (s *session) attend() {
	i := s.instance
	for {
		changed := s.Changed()
		s.journal.answer()
		s.journal.see()
		select {
		case i.turn <- struct{}{}:
			if !s.closed.Load() {
				s.betweenRequests()
			}
			<-i.turn
		default:
		}
		select {
		case <-changed:
		case <-s.poked:
		case <-s.Context().Done():
			if !s.closed.Load() {
				i.end(errors.New(s.Hide(context.Cause(s.Context()).Error())))
			}
			return
		}
	}
}

func (s *session) betweenRequests() {
	s.collect(&Response{})
	if i := s.instance; i.Visible && i.config.recorder == nil {
		if code, quit := s.quit(); quit && code == 0 {
			i.end(errQuit)
		} else if quit {
			i.end(fmt.Errorf("OpenCode's TUI ended, with exit code %d.", code))
		}
	}
}

func (s *session) poke() {
	select {
	case s.poked <- struct{}{}:
	default:
	}
}

// collect adds the files that were made to a response, and gives the checks that were left for the end.
func (s *session) collect(response *Response) []func() error {
	artifacts, checks := s.Drain()
	s.sort(artifacts, response)
	return checks
}

func (s *session) sort(artifacts []events.Artifact, response *Response) {
	for _, artifact := range artifacts {
		switch artifact.Kind {
		case events.Video:
			s.videos = append(s.videos, artifact.Path)
		case events.Screenshot, events.Report:
			s.names[strings.ToLower(filepath.Base(artifact.Path))] = true
			response.Pictures = append(response.Pictures, artifact.Path)
		}
	}
}

// close gives the videos since the last restart.
func (s *session) close(passed bool) ([]string, error) {
	if s.closed.Swap(true) {
		return nil, nil
	}
	artifacts, err := s.Conclude(context.Background(), passed)
	s.sort(artifacts, &Response{})
	return s.videos, err
}

// replaceTUI ends the current TUI and its video, and opens one of the same name and size.
func (s *session) replaceTUI(ctx context.Context, media string, response *Response) error {
	reopen, old := step("openTui", nil), s.Current()
	var videoErr error
	if old != nil {
		closing := step("closeTui", nil)
		if code, quit := old.Quit(); quit {
			closing = step("waitForExit", number(code))
		}
		if size := old.Screen().Size; old.Name != engine.FirstTUI || size != terminal.Size(s.Header.Viewport) {
			reopen = step("openTui", flow("name", literal(old.Name), "viewport", literal(size.String())))
		}
		if _, err := old.FinishRecording(ctx, s.media); !errors.Is(err, engine.ErrNotRecorded) {
			videoErr = err
		}
		// One that has ended, and was waited for, cannot be closed and needs no closing.
		_ = s.playOwn(ctx, closing, response)
		old.Close()
	}
	s.collect(response)
	response.Videos, s.videos, s.media, s.names = s.videos, nil, media, goldenNames{}
	s.SaveTo(media)
	return cmp.Or(s.playOwn(ctx, reopen, response), videoErr)
}

// serve does the parts of a request that need the turn.
func (s *session) serve(ctx context.Context, request Request, response *Response) error {
	s.env.Store(&request.Env)
	actions, err := s.read(request)
	if err == nil && len(actions) > 0 {
		err = s.play(ctx, actions, response)
	}
	if err == nil && (request.Screen || request.Image) {
		s.catchUp(ctx)
	}
	if err == nil && request.Save != "" {
		if err = s.finish(ctx); err == nil {
			response.Draft, err = s.draft(request.Save)
		}
	}
	if err != nil && request.Dir != "" {
		f := failure(err)
		f.Message = strings.ReplaceAll(f.Message, filepath.Join(request.Dir, stepFile), stepFile)
		return f
	}
	return err
}

// show adds the screen to a response, if it was asked for. It needs no turn.
func (s *session) show(request Request, response *Response) error {
	t := s.Current()
	if !request.Screen && !request.Image {
		return nil
	} else if t == nil {
		return errors.New(`no TUI is open, so there is no screen. Send "openTui" first.`)
	}
	screen := s.Public(t.Screen())
	if response.Screen = screenText(screen); !request.Image {
		return nil
	}
	var image bytes.Buffer
	err := png.Encode(&image, s.instance.config.Renderer.Image(screen))
	response.Image = image.Bytes()
	return err
}

func screenText(screen *terminal.Screen) string { return strings.TrimRight(screen.String(), "\n") }
