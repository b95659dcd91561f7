package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"drive/cmd/drive/internal/live"
	"drive/steps"
)

const defaultName = "agent"

// Instances offers live instances to a coding agent.
type Instances struct {
	Registry *live.Registry
	// Config is what every instance starts from.
	Config live.Config
	// Save writes an instance's scenario, and gives the path that it got.
	Save func(ctx context.Context, entry *live.Entry, path string) (string, *live.Draft, error)
}

type instanceServer struct {
	Instances
	// ctx ends the instances that the server started.
	ctx     context.Context
	running sync.WaitGroup
}

// Serve answers until the client leaves or ctx ends, and then ends the instances that it started.
func (tools Instances) Serve(ctx context.Context, version string) error {
	lasting, cancel := context.WithCancel(ctx)
	s := &instanceServer{Instances: tools, ctx: lasting}
	defer s.running.Wait()
	defer cancel()

	m := sdk.NewServer(&sdk.Implementation{Name: "drive", Version: version}, &sdk.ServerOptions{
		Instructions: "drive runs a real, sealed OpenCode whose user and model you play. Call start, then run; screen shows it; save keeps it as a test; stop when done.",
	})
	add(m, &sdk.Tool{Name: "start", Description: "Starts an OpenCode with a scripted model in a new, sealed home folder, and returns its project folder and screen. It ends with this server."}, s.start)
	add(m, &sdk.Tool{Name: "run", Description: "Does steps in order until one fails, and returns the screen. After a failure the instance is still usable. " +
		"Queue the model's reply before the prompt that asks for it; with nothing queued it gives a stock answer. Steps wait by themselves, so never sleep. " +
		"The help tool explains a step's options. The steps:\n\n" + strings.TrimSpace(steps.Overview())}, s.run)
	add(m, &sdk.Tool{Name: "screen", Description: "Returns the screen as text and as an image, even while a step waits.", Annotations: readOnly}, s.screen)
	add(m, &sdk.Tool{Name: "save", Description: `Writes what was done as a scenario, for "drive test -update". It leaves out failed steps, and never overwrites.`}, s.save)
	add(m, &sdk.Tool{Name: "restart", Description: "Replaces the TUI and keeps the server or, for an instance with a script, plays that afresh."}, s.restart)
	add(m, &sdk.Tool{Name: "stop", Description: "Ends an instance, and returns the path of its video if it was recorded. The folder of one that this server started is deleted."}, s.stop)
	add(m, &sdk.Tool{Name: "list", Description: "Lists the running instances, those started from a shell too.", Annotations: readOnly}, s.list)
	add(m, &sdk.Tool{Name: "help", Description: `Gives a step's options and an example or, for "header", the keys that start takes as its header.`, Annotations: readOnly}, help)
	return serve(ctx, m)
}

// outcome is what a tool returns: paragraphs, and perhaps a PNG.
type outcome struct {
	text  []string
	image []byte
}

// add makes a tool whose error goes to the model, after whatever else it has to say.
func add[In any](m *sdk.Server, tool *sdk.Tool, handle func(context.Context, In) (outcome, error)) {
	sdk.AddTool(m, tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		o, err := handle(ctx, in)
		if err != nil {
			o.text = append(o.text, err.Error())
		}
		text := strings.Join(slices.DeleteFunc(o.text, func(paragraph string) bool { return paragraph == "" }), "\n\n")
		result := &sdk.CallToolResult{IsError: err != nil, Content: []sdk.Content{&sdk.TextContent{Text: cmp.Or(text, "Done.")}}}
		if o.image != nil {
			result.Content = append(result.Content, &sdk.ImageContent{Data: o.image, MIMEType: "image/png"})
		}
		return result, nil, nil
	})
}

type named struct {
	Name string `json:"name,omitempty" jsonschema:"The instance. The default is agent."`
}

func (s *instanceServer) find(n named) (*live.Entry, error) {
	return s.Registry.Find(cmp.Or(n.Name, defaultName))
}

func (s *instanceServer) send(ctx context.Context, n named, request live.Request) (outcome, error) {
	entry, err := s.find(n)
	if err != nil {
		return outcome{}, err
	}
	response, err := entry.Send(ctx, request)
	return outcomeOf(response, err), err
}

func outcomeOf(response live.Response, err error) outcome {
	o := outcome{image: response.Image}
	for _, path := range slices.Concat(response.Pictures, response.Videos) {
		o.text = append(o.text, "Saved "+path)
	}
	if !slices.Contains(response.Pictures, response.Reading) {
		o.text = append(o.text, response.Reading)
	}
	// A step that waited in vain shows the screen itself.
	if response.Screen != "" && (err == nil || !strings.Contains(err.Error(), "creen:\n│")) {
		o.text = append(o.text, "The screen:\n"+response.Screen)
	}
	return o
}

type startInput struct {
	named
	Header string `json:"header,omitempty" jsonschema:"A scenario's header in YAML, such as project, permissions, tools, config and viewport."`
	Script string `json:"script,omitempty" jsonschema:"Instead of header, the path of a scenario to play first."`
	Record bool   `json:"record,omitempty" jsonschema:"Makes a video, with keys and pointer."`
}

func (s *instanceServer) start(ctx context.Context, in startInput) (outcome, error) {
	if in.Header != "" && in.Script != "" {
		return outcome{}, errors.New("give a header or a script, not both.")
	}
	config := s.Config
	config.Name, config.Header, config.Script, config.Temporary = cmp.Or(in.Name, defaultName), in.Header, in.Script, true
	config.Record, config.Keys, config.Pointer = in.Record, in.Record, in.Record
	// The call's end cancels the start, but not the instance.
	lasting, cancel := context.WithCancel(s.ctx)
	defer context.AfterFunc(ctx, cancel)()
	s.running.Add(1)
	instance, response, err := s.Registry.Start(lasting, config)
	go func() {
		defer s.running.Done()
		defer cancel()
		if instance != nil {
			_, _ = instance.Wait() // The registry tells whoever asks why it ended.
		}
	}()
	if err != nil {
		return outcomeOf(response, err), err
	}
	shown, _ := instance.Send(ctx, live.Request{Screen: true}) // A script may leave no TUI open.
	response.Screen, response.Reading = shown.Screen, fmt.Sprintf("%s is ready. Its project is %s", instance.Name, instance.Project())
	return outcomeOf(response, nil), nil
}

type runInput struct {
	named
	Steps []string `json:"steps" jsonschema:"Each is one step in YAML, such as 'queue: Hi', 'submit: Hello', 'click: Allow once' or 'waitForIdle'."`
	Image bool     `json:"image,omitempty" jsonschema:"Also returns the screen as an image."`
}

func (s *instanceServer) run(ctx context.Context, in runInput) (outcome, error) {
	if len(in.Steps) == 0 {
		return outcome{}, errors.New(`there are no steps. Give some, such as "submit: Hello".`)
	}
	request := live.Request{Screen: true, Image: in.Image}
	for _, step := range in.Steps {
		request.Actions = append(request.Actions, live.Action{Step: step})
	}
	return s.send(ctx, in.named, request)
}

func (s *instanceServer) screen(ctx context.Context, in named) (outcome, error) {
	return s.send(ctx, in, live.Request{Screen: true, Image: true})
}

func (s *instanceServer) restart(ctx context.Context, in named) (outcome, error) {
	return s.send(ctx, in, live.Request{Restart: true, Screen: true})
}

func (s *instanceServer) stop(ctx context.Context, in named) (outcome, error) {
	return s.send(ctx, in, live.Request{Stop: true})
}

type saveInput struct {
	named
	File string `json:"file" jsonschema:"The path to write, such as scenarios/hello.yaml."`
}

func (s *instanceServer) save(ctx context.Context, in saveInput) (outcome, error) {
	entry, err := s.find(in.named)
	if err != nil {
		return outcome{}, err
	}
	path, draft, err := s.Save(ctx, entry, in.File)
	if err != nil {
		return outcome{}, err
	}
	return outcome{text: append([]string{"Wrote " + path + ":\n" + draft.Text}, draft.Notes...)}, nil
}

func (s *instanceServer) list(context.Context, struct{}) (outcome, error) {
	running, err := s.Registry.Running()
	var lines []string
	for _, entry := range running {
		lines = append(lines, entry.Name+": "+entry.Project())
	}
	return outcome{text: []string{cmp.Or(strings.Join(lines, "\n"), "No instance is running.")}}, err
}

type helpInput struct {
	Step string `json:"step" jsonschema:"The step's name, or header."`
}

func help(_ context.Context, in helpInput) (outcome, error) {
	text, err := steps.Help(in.Step)
	return outcome{text: []string{text}}, err
}
