package model

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"drive/engine/events"
	"drive/engine/verbatim"
	"drive/engine/wake"
)

// stream plays one reply to one request.
type stream struct {
	model   *Model
	ctx     context.Context
	w       http.ResponseWriter
	request *Request
	// whole is set for a client that wants one JSON answer instead of events.
	whole bool

	opened, counted bool
	text, reasoning strings.Builder
	calls           []wireCall
	usage           *wireUsage
	finish          Finish
}

// ending is a scripted end of the reply, other than a finish.
type ending string

func (e ending) Error() string { return string(e) }

func (s *stream) play() error {
	s.finish = "stop"
	for _, part := range s.request.rule.Parts {
		if err := s.playPart(part); err != nil {
			return err
		}
	}
	if s.finish == noFinish {
		return s.breakOff("no finish")
	}
	return s.end()
}

func (s *stream) playPart(part Part) error {
	switch part := part.(type) {
	case Text:
		return s.chunks(characters(part.Text), part.Pace, func(chunk string) wireDelta {
			s.text.WriteString(chunk)
			return wireDelta{Content: chunk}
		})
	case Reasoning:
		return s.chunks(characters(part.Text), part.Pace, func(chunk string) wireDelta {
			s.reasoning.WriteString(chunk)
			return wireDelta{Reasoning: chunk}
		})
	case ToolCall:
		return s.call(part)
	case Pause:
		s.model.change(func() { s.model.pausing++ })
		defer s.model.change(func() { s.model.pausing-- })
		return wake.Sleep(s.ctx, time.Duration(part))
	case *Hold:
		return s.stand(part)
	case JobHold:
		return s.holdJob(part)
	case AfterJobs:
		s.model.options.AwaitJobs(s.ctx, s.request.Session, part, func() { s.model.change(s.countSent) })
		return s.ctx.Err()
	case Usage:
		s.usage = &wireUsage{part.Input, part.Output, part.Input + part.Output}
	case Finish:
		s.finish = part
	case Failure:
		return s.fail(part)
	case Disconnect:
		return s.disconnect()
	case Raw:
		if s.whole {
			return cmp.Or[error](s.answer(string(part)), ending("raw"))
		}
		return s.event(string(part))
	}
	return nil
}

func (s *stream) call(part ToolCall) error {
	name, input := s.model.options.Dialect.NativeCall(part.Name, part.Input)
	if input == nil {
		input = map[string]any{}
	}
	index := len(s.calls)
	s.calls = append(s.calls, wireCall{Index: index, ID: s.identify(part), Type: "function", Function: wireFunction{Name: name}})
	if part.JobHold != nil {
		s.model.HoldCommand(s.calls[index].ID, &HeldJob{JobHold: *part.JobHold, Session: s.request.Session})
	}
	s.finish = "tool_calls"
	if err := s.delta(wireDelta{ToolCalls: s.calls[index:]}); err != nil {
		return err
	}
	send := func(text []string) error {
		return s.chunks(text, part.Pace, func(chunk string) wireDelta {
			s.calls[index].Function.Arguments += chunk
			return wireDelta{ToolCalls: []wireCall{{Index: index, Function: wireFunction{Arguments: chunk}}}}
		})
	}
	arguments, sent := characters(string(verbatim.Line(input))), 0
	if part.CutAfter != nil {
		arguments = arguments[:min(*part.CutAfter, len(arguments))]
	}
	if part.HoldAfter != nil {
		sent = min(*part.HoldAfter, len(arguments))
		if err := send(arguments[:sent]); err != nil {
			return err
		}
		if err := s.stand(part.Hold); err != nil {
			return err
		}
	}
	if err := send(arguments[sent:]); err != nil || part.CutAfter == nil {
		return err
	}
	return s.breakOff("cut off")
}

// chunks streams text. The same text is always cut at the same places.
func (s *stream) chunks(text []string, pace Pace, wrap func(string) wireDelta) error {
	const usualChunk, mostChunks = 12, 100
	random, least := rand.New(rand.NewPCG(uint64(len(text)), 0)), max(usualChunk, len(text)/mostChunks)
	if pace.Delay > 0 {
		s.model.change(func() { s.model.trickling++ })
		defer s.model.change(func() { s.model.trickling-- })
	}
	for first := true; len(text) > 0; first = false {
		if !first {
			if err := wake.Sleep(s.ctx, pace.Delay); err != nil {
				return err
			}
		}
		size := min(cmp.Or(pace.ChunkSize, least+random.IntN(usualChunk)), len(text))
		if err := s.delta(wrap(strings.Join(text[:size], ""))); err != nil {
			return err
		}
		text = text[size:]
	}
	return nil
}

// characters splits text into what a person counts as characters.
func characters(text string) []string {
	var all []string
	for state := -1; text != ""; {
		var cluster string
		cluster, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		all = append(all, cluster)
	}
	return all
}

// countSent needs the model's lock.
func (s *stream) countSent() {
	if !s.counted {
		s.counted = true
		s.request.rule.sent++
	}
}

// said is what went out, for the log; err is what play returned.
func (s *stream) said(err error) *events.Reply {
	reply := &events.Reply{Request: s.request.Number, Text: s.text.String(), Reasoning: s.reasoning.String(), End: string(s.finish)}
	for _, call := range s.calls {
		reply.ToolCalls = append(reply.ToolCalls, events.ToolCall{ID: call.ID, Tool: call.Function.Name, Input: call.Function.Arguments})
	}
	if scripted, ok := errors.AsType[ending](err); ok {
		reply.End = string(scripted)
	} else if err != nil {
		reply.End = "cancelled"
	}
	return reply
}
