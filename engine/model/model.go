package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"drive/engine/events"
	"drive/engine/wake"
)

const maxRequestBytes = 64 << 20

// Options are what a Model needs.
type Options struct {
	Dialect Dialect
	// Title answers title requests; Summary answers compactions that no rule is meant for.
	Title, Summary string
	// ErrorHeaders go with each HTTP error that names no Retry-After of its own.
	ErrorHeaders map[string]string
	// BeforeBreak, if set, is called before a connection is broken off in mid-reply. It returns
	// once the client has dealt with what it was sent, which it might otherwise drop or keep by chance.
	BeforeBreak func(context.Context) error
	// BeforeReply, if set, is called once a request has its reply, which goes out when it returns.
	BeforeReply func(context.Context, *Request)
	// AwaitJobs is called for an AfterJobs part, and calls waits if it has to wait. The reply goes on when it returns.
	AwaitJobs func(ctx context.Context, session string, after AfterJobs, waits func())
	// HoldCommand is called before a ToolCall with a JobHold goes out.
	HoldCommand func(callID string, job *HeldJob)
	// Changed is notified whenever anything that the Model reports changes.
	Changed *wake.Signal
	Log     *events.Log
}

// Model is the http.Handler of POST /chat/completions.
type Model struct {
	options Options

	mu            sync.Mutex
	queue, served []*Rule
	newest        *Rule
	requests      []*Request
	waiting       []*Request
	held          []*stop
	heldJobs      []*HeldJob
	cancelled     map[string]int
	// forgotten counts the requests that Trim took away.
	forgotten int
	// streaming counts the replies under way, but for those at a hold.
	streaming int
	// pausing counts those of them that are in a Pause, and trickling those in a part with a Delay.
	pausing, trickling int
	// calls has an entry for each tool call made, by its id, and made counts them.
	calls map[string]madeCall
	made  int
	// rounds counts, by session, the served replies in a row that called a tool.
	rounds map[string]int
	// texts holds one copy of each text that requests repeat.
	texts map[string]string
}

// New makes a model with nothing to say yet.
func New(options Options) *Model {
	return &Model{options: options, cancelled: map[string]int{}, calls: map[string]madeCall{}, rounds: map[string]int{}, texts: map[string]string{}}
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var chat chatRequest
	// net/http notices a hang-up only once the body has been read to its end.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err = cmp.Or(err, json.Unmarshal(body, &chat)); err != nil {
		http.Error(w, "this is not a chat request: "+err.Error(), http.StatusBadRequest)
		return
	}
	request := chat.request(m.options.Dialect, r.Header)
	m.admit(request)
	_ = m.until(r.Context(), func() bool { return request.rule != nil })
	if m.giveUp(request) {
		return
	}
	if wait := m.options.BeforeReply; wait != nil && request.Kind != Title {
		wait(r.Context(), request)
	}
	reply := &stream{model: m, ctx: r.Context(), w: w, request: request, whole: !chat.Stream}
	err = reply.play()
	if request.Kind != Title {
		m.options.Log.Add(events.Event{Reply: reply.said(err)})
	}
	m.change(func() {
		reply.countSent()
		m.streaming--
		request.replied, request.whole = time.Now(), err == nil || errors.As(err, new(ending))
	})
}

func (m *Model) admit(r *Request) {
	m.change(func() {
		if r.Kind != Title {
			m.share(&r.System)
			for i := range r.Messages {
				m.share(&r.Messages[i].Text)
			}
			m.requests = append(m.requests, r)
			r.Number, r.Came = m.forgotten+len(m.requests), time.Now()
			sent := &events.Request{Number: r.Number, Kind: string(r.Kind), Subagent: r.Subagent, News: r.News(), Tools: slices.Clone(r.Tools)}
			if n := len(m.requests); n == 1 || m.requests[n-2].System != r.System {
				sent.System = r.System
			}
			m.options.Log.Add(events.Event{Request: sent})
		}
		m.waiting = append(m.waiting, r)
		m.assign()
	})
}

// share swaps a text for the copy that earlier requests hold, since each repeats its whole session.
func (m *Model) share(text *string) {
	if known, ok := m.texts[*text]; ok {
		*text = known
	} else {
		m.texts[*text] = *text
	}
}

// giveUp ends the wait of a request whose client left before any rule took it.
func (m *Model) giveUp(r *Request) (gone bool) {
	m.change(func() {
		if gone = r.rule == nil; gone {
			m.waiting = slices.DeleteFunc(m.waiting, func(other *Request) bool { return other == r })
		}
	})
	return gone
}

// Requests lists every request so far but title requests, oldest first.
func (m *Model) Requests() []*Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clip(m.requests)
}

// Waiting lists the requests that no rule has taken yet.
func (m *Model) Waiting() []*Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.waiting)
}

// Streaming reports whether a reply is being sent.
func (m *Model) Streaming() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.streaming > 0
}

// Pausing reports whether replies are under way, and all of them in a Pause.
func (m *Model) Pausing() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.pausing > 0 && m.pausing == m.streaming
}

// Trickling reports whether a reply is being sent with a delay between its chunks.
func (m *Model) Trickling() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.trickling > 0
}

func (m *Model) change(apply func()) {
	m.mu.Lock()
	apply()
	m.mu.Unlock()
	m.options.Changed.Notify()
}

func (m *Model) until(ctx context.Context, done func() bool) error {
	return m.options.Changed.Until(ctx, func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		return done()
	})
}
