package model

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	"drive/engine/verbatim"
)

type wireFunction struct {
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments"`
}

type wireCall struct {
	Index    int          `json:"index"`
	ID       string       `json:"id,omitempty"`
	Type     string       `json:"type,omitempty"`
	Function wireFunction `json:"function"`
}

type wireDelta struct {
	Role      string     `json:"role,omitempty"`
	Content   string     `json:"content,omitempty"`
	Reasoning string     `json:"reasoning_content,omitempty"`
	ToolCalls []wireCall `json:"tool_calls,omitempty"`
}

type wireUsage struct {
	Input  int `json:"prompt_tokens"`
	Output int `json:"completion_tokens"`
	Total  int `json:"total_tokens"`
}

type wireChoice struct {
	Index   int        `json:"index"`
	Delta   *wireDelta `json:"delta,omitempty"`
	Message *wireDelta `json:"message,omitempty"`
	Finish  *Finish    `json:"finish_reason"`
}

type wireCompletion struct {
	ID      string       `json:"id"`
	Object  string       `json:"object"`
	Created int          `json:"created"`
	Model   string       `json:"model"`
	Choices []wireChoice `json:"choices"`
	Usage   *wireUsage   `json:"usage,omitempty"`
}

func (s *stream) completion(object string, choice wireChoice, usage *wireUsage) string {
	return string(verbatim.Line(wireCompletion{ID: fmt.Sprintf("chatcmpl-%d", s.request.Number), Object: object, Model: "model", Choices: []wireChoice{choice}, Usage: usage}))
}

// open sends the headers of a successful stream, once.
func (s *stream) open() error {
	if s.opened || s.whole {
		return nil
	}
	s.opened = true
	s.w.Header().Set("Content-Type", "text/event-stream")
	return s.delta(wireDelta{Role: "assistant"})
}

func (s *stream) event(data string) error {
	if err := s.open(); err != nil || s.whole {
		return err
	}
	if _, err := fmt.Fprintf(s.w, "data: %s\n\n", strings.ReplaceAll(data, "\n", "\ndata: ")); err != nil {
		return err
	}
	return http.NewResponseController(s.w).Flush()
}

func (s *stream) delta(delta wireDelta) error {
	return s.event(s.completion("chat.completion.chunk", wireChoice{Delta: &delta}, nil))
}

// answer sends the one body that a client without streaming gets.
func (s *stream) answer(body string) error {
	s.w.Header().Set("Content-Type", "application/json")
	_, err := io.WriteString(s.w, body)
	return err
}

// message is everything said so far, as one completion.
func (s *stream) message(finish *Finish) string {
	message := wireDelta{Role: "assistant", Content: s.text.String(), Reasoning: s.reasoning.String(), ToolCalls: s.calls}
	return s.completion("chat.completion", wireChoice{Message: &message, Finish: finish}, s.usage)
}

// breakOff ends the reply without a finish.
func (s *stream) breakOff(how ending) error {
	if s.whole {
		return cmp.Or[error](s.answer(s.message(nil)), how)
	}
	return cmp.Or[error](s.open(), how)
}

func (s *stream) end() error {
	if s.whole {
		return s.answer(s.message(&s.finish))
	}
	if err := s.event(s.completion("chat.completion.chunk", wireChoice{Delta: &wireDelta{}, Finish: &s.finish}, s.usage)); err != nil {
		return err
	}
	_ = s.event("[DONE]") // A client may hang up as soon as it has the finish.
	return nil
}

func (s *stream) fail(failure Failure) error {
	status := cmp.Or(failure.Status, http.StatusInternalServerError)
	body := string(verbatim.Line(map[string]any{"error": map[string]string{"message": cmp.Or(failure.Message, http.StatusText(status))}}))
	if failure.Body != nil {
		body = *failure.Body
	}
	if failure.Status == 0 && !s.whole {
		return cmp.Or[error](s.event(body), ending("error"))
	}
	header := s.w.Header()
	header.Set("Content-Type", "application/json")
	for name, value := range failure.Headers {
		header.Set(name, value)
	}
	if header.Get("Retry-After")+header.Get("Retry-After-Ms") == "" {
		for name, value := range s.model.options.ErrorHeaders {
			header.Set(name, value)
		}
	}
	s.w.WriteHeader(status)
	_, err := io.WriteString(s.w, body)
	return cmp.Or[error](err, ending(fmt.Sprintf("HTTP %d", status)))
}

func (s *stream) disconnect() error {
	if wait := s.model.options.BeforeBreak; wait != nil && s.opened {
		if err := wait(s.ctx); err != nil {
			return err
		}
	}
	conn, _, err := http.NewResponseController(s.w).Hijack()
	if err != nil {
		return err
	}
	// A reset would throw away what the client has not read yet, which makes the
	// outcome a race. After the first bytes, closing mid-body is as abrupt.
	if tcp, ok := conn.(*net.TCPConn); ok && !s.opened {
		_ = tcp.SetLinger(0)
	}
	conn.Close()
	return ending("disconnect")
}
