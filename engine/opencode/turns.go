package opencode

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"drive/engine/verbatim"
)

// Turns is the part of the API that makes a session work. Package turn puts it together.
type Turns interface {
	// Agents lists the agents, the default one first. It waits until the project's plugins are active.
	Agents(ctx context.Context) ([]Agent, error)
	// MCPFailures waits until each MCP server has given its tools or failed, and gives the reasons by name.
	MCPFailures(ctx context.Context) (map[string]string, error)
	CreateSession(ctx context.Context, title string, rules []Rule) (id string, err error)
	// Permit makes rules win over the session's and its agent's.
	Permit(ctx context.Context, session string, rules []Rule) error
	// Prompt returns once the server has accepted it. id is that of its Delivered, on a line that has one.
	Prompt(ctx context.Context, session string, prompt Submission) (id string, err error)
	Interrupt(ctx context.Context, session string) error
	Reply(ctx context.Context, ask Ask, reply Reply) error
	// LastAnswer reads from the record how the session's last turn ended.
	LastAnswer(ctx context.Context, session string) (Answer, error)

	eventsPath() string
	// decoder makes the function that translates the events of one stream.
	decoder() func(kind string, data json.RawMessage) []Update
}

// Submission is a user's message. The other fields may be empty.
type Submission struct {
	Text  string
	Agent string
	// Model is provider/model.
	Model string
	// Instructions are added to the system prompt.
	Instructions string
}

// Answer is the last thing that the model said.
type Answer struct {
	Text string
	// Finish is why it stopped, such as "stop", "length" or "tool-calls"; "" if it has not answered.
	Finish string
}

// Ask is OpenCode waiting for its user: for permission if Action is set, else for answers.
type Ask struct {
	ID, Session string
	// Action is a tool or "external_directory", and Resources are its commands, paths or addresses.
	Action    string
	Resources []string
	Questions []Question
}

// Question is one of an Ask's. Its answer need not be among the Options.
type Question struct {
	Text     string
	Options  []string
	Multiple bool

	key string
}

// Reply settles an Ask. With a Refusal, the model is told that and goes on.
// Without one, a permission is given once, and Answers has an entry for each question.
type Reply struct {
	Refusal string
	Answers [][]string
}

// UpdateKind is what an Update tells.
type UpdateKind int

// The kinds of Update, with the fields that each has.
const (
	// Accepted: the server has taken a prompt.
	Accepted UpdateKind = iota
	// Delivered: the session works on the prompt with that ID.
	Delivered
	// Requested: the model, named by Text, begins the message with that ID.
	Requested
	// Said: Text is a piece of that message.
	Said
	// Responded: that message is whole. Text is why it ended, unless it Failed; Tokens is set.
	Responded
	// Called: the call ID of Tool has its Input.
	Called
	// Returned: that call gave Text, or Failed with it.
	Returned
	// Asked: OpenCode waits for a Reply to Ask.
	Asked
	// Spawned: the session has started a subagent, whose session is ID.
	Spawned
	// Broke: something went wrong, as Text says. Unless the model is asked again, the turn has failed.
	Broke
	// Rested: the session has stopped working.
	Rested
	// Noticed: OpenCode has a notice ID of its own for the model, as when a job in the background has ended.
	Noticed
)

// Update is news of a session, in the scenario's names.
type Update struct {
	Kind              UpdateKind
	Session, ID, Text string
	Failed            bool
	Tool              string
	Input             map[string]any
	Tokens            Tokens
	Ask               Ask
	// At is when it happened, on a line that has jobs.
	At time.Time
}

// Tokens counts those of one request to the model.
type Tokens struct{ Input, Output int }

// wireTokens is a count on either line, whose input leaves out what was cached, and output what was reasoned.
type wireTokens struct {
	Input, Output, Reasoning float64
	Cache                    struct{ Read, Write float64 }
}

func (t wireTokens) total() Tokens {
	return Tokens{int(t.Input + t.Cache.Read + t.Cache.Write), int(t.Output + t.Reasoning)}
}

// Stream is a server's updates.
type Stream struct {
	body   io.Closer
	lines  *bufio.Scanner
	decode func(kind string, data json.RawMessage) []Update
}

// Subscribe returns once no later update can be missed. The stream lasts until ctx ends.
func (c *Client) Subscribe(ctx context.Context) (*Stream, error) {
	return c.subscribe(ctx, c.eventsPath())
}

func (c *Client) subscribe(ctx context.Context, path string) (*Stream, error) {
	response, err := c.send(ctx, http.MethodGet, path, nil) //nolint:bodyclose // Next does.
	if err != nil {
		return nil, err
	}
	s := &Stream{response.Body, bufio.NewScanner(response.Body), c.decoder()}
	s.lines.Buffer(nil, maxResponseBytes)
	if response.StatusCode != http.StatusOK {
		s.body.Close()
		return nil, fmt.Errorf("OpenCode answered GET %s with status %d", path, response.StatusCode)
	}
	_, err = s.Next() // The first event is a greeting.
	return s, err
}

// wireEvent is an event on either line. In OpenCode 1's stream of all projects, it only wraps its Payload.
type wireEvent struct {
	Type             string
	Created          int64
	Data, Properties json.RawMessage
	Payload          *wireEvent
}

// Next waits for an event, which may hold no update. After an error the stream is closed.
func (s *Stream) Next() ([]Update, error) {
	for s.lines.Scan() {
		var event wireEvent
		if data, isData := bytes.CutPrefix(s.lines.Bytes(), []byte("data:")); isData && json.Unmarshal(data, &event) == nil {
			event = *cmp.Or(event.Payload, &event)
			updates := s.decode(event.Type, append(event.Data, event.Properties...))
			for i := range updates {
				updates[i].At = time.UnixMilli(event.Created)
			}
			return updates, nil
		}
	}
	s.body.Close()
	return nil, errors.Join(errors.New("the connection to OpenCode's server was lost."), s.lines.Err())
}

// decodeLoosely fills in what fits, since one struct serves for events of many shapes.
func decodeLoosely(data json.RawMessage, into any) { _ = verbatim.Decode(data, into) }

// mcpStatus is that of an MCP server on either line.
type mcpStatus struct{ Status, Error string }

func mcpFailures(all map[string]mcpStatus) map[string]string {
	failures := map[string]string{}
	for name, server := range all {
		if server.Status != "connected" {
			failures[name] = cmp.Or(server.Error, server.Status)
		}
	}
	return failures
}

// settle replies to an ask that may be gone: refusing one refuses all of its session.
func (c *Client) settle(ctx context.Context, method, path string, body any) error {
	if err := c.call(ctx, method, path, body, nil); !hasStatus(err, http.StatusNotFound) && !hasStatus(err, http.StatusConflict) {
		return err
	}
	return nil
}
