package steps

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"drive/engine"
	"drive/engine/model"
	"drive/scenario"
)

// part is one entry of a reply.
type part struct {
	// Word is text, or the one part that needs no value.
	Word *string `opt:"word,shortonly" doc:"Text to say, or the word disconnect."`
	partKeys
	Pos scenario.Pos
}

type partKeys struct {
	Text       *string       `opt:"text" doc:"A piece of the answer."`
	Reasoning  *string       `opt:"reasoning" doc:"A piece of the model's thinking."`
	ToolCall   *toolCall     `opt:"toolCall" doc:"A call of a tool."`
	Pause      time.Duration `opt:"pause" min:"1ms" doc:"Lets time pass."`
	Usage      *usage        `opt:"usage" doc:"The tokens that the reply reports."`
	Finish     string        `opt:"finish" enum:"stop,tool-calls,length,content-filter,none" doc:"Why the reply ends. The default is tool-calls after a tool call, else stop. With none the stream ends without a reason."`
	Error      *failure      `opt:"error" doc:"An HTTP error or, without a status, an error inside the stream."`
	Disconnect bool          `opt:"disconnect" doc:"Breaks the connection."`
	Raw        *string       `opt:"raw" doc:"The data of one server-sent event, sent as it is."`
	AfterJobs  int           `opt:"afterJobs" min:"1" doc:"Stops here until so many of the session's jobs in the background have ended."`
	HoldJob    string        `opt:"holdJob,nonempty" doc:"Stops here until a release step names it, while OpenCode counts as at work. At the end of its last reply, it keeps a subagent in the background from ending."`
	ChunkSize  int           `opt:"chunkSize" min:"1" doc:"Beside text, reasoning or toolCall: how many characters are sent at a time."`
	Delay      time.Duration `opt:"delay" doc:"Beside text, reasoning or toolCall: the time between those chunks."`
	interruption
}

// interruption may stand inside a toolCall or beside it.
type interruption struct {
	Hold      string `opt:"hold,nonempty" doc:"Stops here until a release step names it."`
	HoldAfter *int   `opt:"holdAfter" min:"0" doc:"With toolCall and hold: stops after so many characters of the input."`
	CutAfter  *int   `opt:"cutAfter" min:"0" doc:"With toolCall: ends the stream after so many characters of the input."`
}

type toolCall struct {
	Name      string         `opt:"name,short,required,nonempty" doc:"The tool, by OpenCode 2's name."`
	Input     map[string]any `opt:"input" doc:"Its arguments."`
	ID        string         `opt:"id,nonempty" doc:"A name for this call, for the steps that deal with it."`
	AfterJobs int            `opt:"afterJobs" min:"1" doc:"Holds the tool's result until so many of its session's jobs in the background have ended. The model then hears of both at once."`
	HoldJob   string         `opt:"holdJob,nonempty" doc:"For shell: the command runs, but OpenCode does not see it end before a release step names it."`
	interruption
}

func (c toolCall) Validate() error {
	if c.HoldJob != "" && engine.ToolName(c.Name) != "shell" {
		return scenario.At("holdJob", errors.New(`only a call of shell can have this. To hold a subagent, end its last reply with "- holdJob: NAME"`))
	}
	return nil
}

type usage struct {
	Input  int `opt:"input" min:"0" doc:"Tokens read."`
	Output int `opt:"output" min:"0" doc:"Tokens written."`
}

type failure struct {
	Status  int               `opt:"status,short" min:"400" max:"599" doc:"The HTTP status."`
	Message string            `opt:"message" doc:"What the provider says."`
	Headers map[string]string `opt:"headers" doc:"HTTP headers. With Retry-After, OpenCode really waits that long."`
	Body    any               `opt:"body" doc:"The whole answer, as text or JSON, instead of one made from message."`
}

func (k partKeys) empty() bool { return reflect.ValueOf(k).IsZero() }

// kinds names the parts that the keys stand for. A valid part has one.
func (k partKeys) kinds() []string {
	var kinds []string
	for kind, given := range map[string]bool{
		"text": k.Text != nil, "reasoning": k.Reasoning != nil, "toolCall": k.ToolCall != nil, "pause": k.Pause > 0,
		"hold": k.Hold != "" && k.callBreak().HoldAfter == nil, "usage": k.Usage != nil, "finish": k.Finish != "",
		"error": k.Error != nil, "disconnect": k.Disconnect, "raw": k.Raw != nil, "afterJobs": k.AfterJobs > 0, "holdJob": k.HoldJob != "",
	} {
		if given {
			kinds = append(kinds, kind)
		}
	}
	slices.Sort(kinds)
	return kinds
}

func (k partKeys) callBreak() interruption {
	if k.ToolCall == nil {
		return interruption{}
	}
	inner := k.ToolCall.interruption
	return interruption{cmp.Or(inner.Hold, k.Hold), cmp.Or(inner.HoldAfter, k.HoldAfter), cmp.Or(inner.CutAfter, k.CutAfter)}
}

func (k partKeys) holdName() string { return cmp.Or(k.callBreak().Hold, k.Hold) }

// jobKeys are the part's, or else its toolCall's.
func (k partKeys) jobKeys() (afterJobs int, holdJob string) {
	if k.ToolCall != nil {
		return k.ToolCall.AfterJobs, k.ToolCall.HoldJob
	}
	return k.AfterJobs, k.HoldJob
}

func (k partKeys) Validate() error {
	kinds, broken := k.kinds(), k.callBreak()
	switch {
	case len(kinds) == 0:
		return errors.New("this part of the reply is empty. Give it text, reasoning, toolCall, pause, hold, holdJob, afterJobs, usage, finish, error, disconnect or raw")
	case k.ToolCall != nil && (k.AfterJobs > 0 || k.HoldJob != ""):
		return errors.New(`afterJobs and holdJob go inside the toolCall, as in: toolCall: {name: shell, holdJob: build}`)
	case len(kinds) > 1:
		return fmt.Errorf(`%s are separate parts of a reply. Write them as a list, each on a line that starts with "- "`, strings.Join(kinds, " and "))
	case (k.ChunkSize > 0 || k.Delay > 0) && k.Text == nil && k.Reasoning == nil && k.ToolCall == nil:
		return errors.New(`chunkSize and delay go beside text, reasoning or toolCall. To let time pass, use "pause"`)
	case k.ToolCall == nil && (k.HoldAfter != nil || k.CutAfter != nil):
		return errors.New("holdAfter and cutAfter count the characters of a tool's input, so they need a toolCall")
	case (broken.HoldAfter == nil) != (broken.Hold == ""):
		return errors.New("in a toolCall, holdAfter and hold go together, as in: holdAfter: 10, hold: halfway")
	case k.Error != nil && k.Error.Status == 0 && k.Error.Headers != nil:
		return scenario.At("error", errors.New("headers need a status. Add one, such as status: 429"))
	}
	return nil
}

// keys spells out a part that was written as a bare word.
func (p part) keys() partKeys {
	switch {
	case p.Word == nil:
		return p.partKeys
	case *p.Word == "disconnect":
		return partKeys{Disconnect: true}
	}
	return partKeys{Text: p.Word}
}

func (p part) Validate() error { return p.keys().Validate() }

// validateOrder refuses parts that could never be sent.
func validateOrder(parts []part) error {
	var end, sent string
	for _, p := range parts {
		keys := p.keys()
		kind := keys.kinds()[0]
		if end != "" {
			return p.Pos.Problemf(`nothing can follow "%s", which ends the reply. Move this part before it, or into a "queue" step of its own.`, end)
		}
		if keys.Error != nil && keys.Error.Status != 0 && sent != "" {
			return p.Pos.Problemf(`an HTTP status cannot come after "%s": the answer has already begun. Remove the status for an error in mid-stream, or use "disconnect".`, sent)
		}
		switch {
		case kind == "finish" || kind == "error" || kind == "disconnect":
			end = kind
		case keys.callBreak().CutAfter != nil:
			end = "cutAfter"
		case !slices.Contains([]string{"pause", "usage", "hold", "holdJob", "afterJobs"}, kind):
			sent = kind
		}
	}
	return nil
}

// script is the part as the model plays it, and the hold in it, if any.
func (p part) script(pos scenario.Pos) (model.Part, *model.Hold) {
	k := p.keys()
	pace := model.Pace{ChunkSize: k.ChunkSize, Delay: k.Delay}
	var hold *model.Hold
	if name := k.holdName(); name != "" {
		hold = &model.Hold{Name: name}
	}
	switch {
	case k.Text != nil:
		return model.Text{Text: *k.Text, Pace: pace}, nil
	case k.Reasoning != nil:
		return model.Reasoning{Text: *k.Reasoning, Pace: pace}, nil
	case k.ToolCall != nil:
		broken := k.callBreak()
		var origin any
		if broken.CutAfter == nil { // A call that is cut short is meant to be refused.
			origin = pos
		}
		var jobHold *model.JobHold
		if name := k.ToolCall.HoldJob; name != "" {
			jobHold = &model.JobHold{Name: name, Origin: pos}
		}
		return model.ToolCall{
			ID: k.ToolCall.ID, Name: engine.ToolName(k.ToolCall.Name), Input: k.ToolCall.Input, Pace: pace,
			CutAfter: broken.CutAfter, HoldAfter: broken.HoldAfter, Hold: hold, AfterJobs: k.ToolCall.AfterJobs, JobHold: jobHold, Origin: origin,
		}, hold
	case hold != nil:
		return hold, hold
	case k.HoldJob != "":
		return model.JobHold{Name: k.HoldJob, Origin: pos}, nil
	case k.AfterJobs > 0:
		return model.AfterJobs{Count: k.AfterJobs, Origin: pos}, nil
	case k.Usage != nil:
		return model.Usage(*k.Usage), nil
	case k.Finish != "":
		return model.Finish(strings.ReplaceAll(k.Finish, "-", "_")), nil
	case k.Error != nil:
		scripted := model.Failure{Status: k.Error.Status, Message: k.Error.Message, Headers: k.Error.Headers}
		if k.Error.Body != nil {
			scripted.Body = new(asText(k.Error.Body))
		}
		return scripted, nil
	case k.Disconnect:
		return model.Disconnect{}, nil
	case k.Raw != nil:
		return model.Raw(*k.Raw), nil
	}
	return model.Pause(k.Pause), nil
}
