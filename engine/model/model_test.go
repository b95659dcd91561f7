package model

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"drive/engine/events"
	"drive/engine/wake"
)

// byModelID takes a request's kind from the model that it names.
type byModelID struct{ Plain }

func (byModelID) Identify(r *Request, id string, _ http.Header) {
	if r.Kind = Kind(id); id == "subagent" {
		r.Kind, r.Subagent = Turn, true
	}
}

type rig struct {
	*Model
	t   *testing.T
	url string
}

func start(t *testing.T) rig {
	m := New(Options{Dialect: byModelID{}, Title: "TITLE", Summary: "SUMMARY", ErrorHeaders: map[string]string{"Retry-After": "0"}, Changed: &wake.Signal{}, Log: events.NewLog(func(*events.Event) {})})
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	return rig{m, t, server.URL}
}

func (r rig) await(done func() bool) {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), 20*time.Second)
	defer cancel()
	if err := r.options.Changed.Until(ctx, done); err != nil {
		r.t.Fatal(err)
	}
}

type result struct {
	status      int
	retry, body string
	broken      bool
}

// post sends its body in chunks, which net/http does not read to the end by itself.
func (r rig) post(ctx context.Context, body string) <-chan result {
	done := make(chan result, 1)
	go func() {
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, r.url, io.MultiReader(strings.NewReader(body+strings.Repeat(" ", 8<<10))))
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			done <- result{broken: true}
			return
		}
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		done <- result{response.StatusCode, response.Header.Get("Retry-After"), string(text), err != nil}
	}()
	return done
}

func chat(kind, text string) string {
	return fmt.Sprintf(`{"model":%q,"stream":true,"messages":[{"role":"user","content":"old"},{"role":"assistant","content":null},{"role":"user","content":%q}]}`, kind, text)
}

func (r rig) ask(kind, text string) string {
	return strings.Join((<-r.post(r.t.Context(), chat(kind, text))).said(), "")
}

// said lists the pieces of text that were streamed.
func (r result) said() (pieces []string) {
	for line := range strings.Lines(r.body) {
		var chunk wireCompletion
		if json.Unmarshal([]byte(strings.TrimPrefix(line, "data: ")), &chunk) == nil && chunk.Choices[0].Delta.Content != "" {
			pieces = append(pieces, chunk.Choices[0].Delta.Content)
		}
	}
	return pieces
}

func says(text string, when When) *Rule { return &Rule{When: when, Parts: []Part{Text{Text: text}}} }

func TestWhichRuleAnswers(t *testing.T) {
	r := start(t)
	r.Serve(says("older", When{}))
	r.Serve(says("newer", When{Regex: regexp.MustCompile(`^\d+$`)}))
	r.Queue(says("history", When{Text: "old"}), 1)
	r.Queue(says("child", When{Subagent: new(true)}), 1)
	r.Queue(says("picky", When{Text: "b"}), 1)
	r.Queue(says("twice", When{}), 2)
	r.Queue(says("short", When{Compaction: true}), 1)
	for i, c := range [][3]string{
		{"title", "b", "TITLE"}, {"compaction", "b", "short"}, {"compaction", "b", "SUMMARY"},
		{"turn", "1", "twice"}, {"turn", "b", "picky"}, {"subagent", "b", "child"}, {"turn", "b", "twice"},
		{"turn", "1", "newer"}, {"turn", "b", "older"}, {"turn", "1", "newer"},
	} {
		if got := r.ask(c[0], c[1]); got != c[2] {
			t.Errorf("request %d %v got %q", i, c, got)
		}
	}
	if n := len(r.Requests()); n != 9 {
		t.Errorf("%d requests, want all but the title's", n)
	}
}

func TestRequestsWaitInOrder(t *testing.T) {
	r := start(t)
	ctx, giveUp := context.WithCancel(t.Context())
	var answers []<-chan result
	for i, ctx := range []context.Context{ctx, t.Context(), t.Context()} {
		answers = append(answers, r.post(ctx, chat("turn", "")))
		r.await(func() bool { return len(r.Waiting()) == i+1 })
	}
	giveUp()
	r.await(func() bool { return len(r.Waiting()) == 2 })
	r.Queue(says("one", When{}), 1)
	r.Serve(says("two", When{}))
	if got := slices.Concat((<-answers[1]).said(), (<-answers[2]).said()); !slices.Equal(got, []string{"one", "two"}) {
		t.Errorf("got %q", got)
	}
	r.await(func() bool { return !r.Streaming() })
}

func TestPartsOnTheWire(t *testing.T) {
	hi, call := Text{Text: "hi"}, ToolCall{Name: "shell", Input: map[string]any{"a": "<b>"}}
	cut := call
	cut.CutAfter = new(3)
	for _, c := range []struct {
		parts []Part
		// want's body is a pattern; whole is one for a client that does not stream.
		want       result
		whole, end string
	}{
		{[]Part{Reasoning{Text: "hm"}, Pause(1), hi, Usage{2, 3}}, result{200, "", `"reasoning_content":"hm".*"content":"hi".*"stop".*"total_tokens":5.*\[DONE\]`, false}, `"content":"hi","reasoning_content":"hm".*"stop".*"total_tokens":5`, "stop"},
		{[]Part{call, call}, result{200, "", `"index":0,"id":"drive_call_1".*"shell".*<b>.*"index":1,"id":"drive_call_2".*"finish_reason":"tool_calls"`, false}, `"arguments":"{\\"a\\":\\"<b>\\"}"`, "tool_calls"},
		{[]Part{ToolCall{ID: "drive_call_2"}, ToolCall{}}, result{200, "", `"drive_call_2".*"arguments":"{}".*"drive_call_3"`, false}, `"tool_calls"`, "tool_calls"},
		{[]Part{cut}, result{200, "", `"arguments":"{\\"a"[^\n]*null}]}\n\n$`, false}, `"{\\"a".*"finish_reason":null`, "cut off"},
		{[]Part{hi, Finish("length")}, result{200, "", `"length"`, false}, `"length"`, "length"},
		{[]Part{hi, noFinish}, result{200, "", `"hi"[^\n]*null}]}\n\n$`, false}, `"hi".*"finish_reason":null`, "no finish"},
		{[]Part{Raw("a\nb")}, result{200, "", "data: a\ndata: b\n\n", false}, "^a\nb$", "stop"},
		{[]Part{Failure{Status: 429}}, result{429, "0", `^{"error":{"message":"Too Many Requests"}}$`, false}, `Too Many`, "HTTP 429"},
		{[]Part{Failure{Status: 500, Body: new("x"), Headers: map[string]string{"retry-after": "7"}}}, result{500, "7", `^x$`, false}, `^x$`, "HTTP 500"},
		{[]Part{hi, Failure{Message: "boom"}}, result{200, "", `"hi".*data: {"error":{"message":"boom"}}\n\n$`, false}, `boom`, "error"},
		{[]Part{hi, Disconnect{}}, result{200, "", `"hi"`, true}, `^$`, "disconnect"},
		{[]Part{Disconnect{}}, result{0, "", `^$`, true}, `^$`, "disconnect"},
	} {
		r := start(t)
		r.Serve(&Rule{Parts: c.parts})
		got := <-r.post(t.Context(), chat("turn", ""))
		if !regexp.MustCompile("(?s)"+c.want.body).MatchString(got.body) || c.want != (result{got.status, got.retry, c.want.body, got.broken}) {
			t.Errorf("%v: got %+v, want %+v", c.parts, got, c.want)
		}
		r.await(func() bool { return !r.Streaming() })
		if end := r.options.Log.Events()[1].Reply.End; end != c.end {
			t.Errorf("%v: the log says %q, want %q", c.parts, end, c.end)
		}
		if got := <-r.post(t.Context(), `{"model":"turn"}`); !regexp.MustCompile(c.whole).MatchString(got.body) {
			t.Errorf("%v without streaming: %+v", c.parts, got)
		}
	}
}

func TestHolds(t *testing.T) {
	hold := &Hold{Name: "h"}
	for want, parts := range map[string][]Part{
		`200 .*"one".*"two"`: {Text{Text: "one"}, hold, Text{Text: "two"}},
		`200 .*"late"`:       {hold, Text{Text: "late"}},
		`503 `:               {hold, Failure{Status: 503}},
		`200 .*"{".*"}"`:     {ToolCall{Name: "t", Hold: hold, HoldAfter: new(1)}},
	} {
		r, rule := start(t), &Rule{Parts: parts}
		r.Queue(rule, 2)
		ctx, cancel := context.WithCancel(t.Context())
		first := r.post(t.Context(), chat("turn", ""))
		r.await(func() bool { return len(r.Held()) == 1 })
		r.post(ctx, chat("turn", ""))
		r.await(func() bool { return len(r.Held()) == 2 })
		if left, sent := r.Progress(rule); left != 0 || sent != 2 || r.Streaming() || r.Release("other") || r.TakeCancelled("h") || !r.Release("h") {
			t.Fatalf("%s: wrong state at the hold: %d left, %d sent", want, left, sent)
		}
		if got := <-first; !regexp.MustCompile("(?s)" + want).MatchString(fmt.Sprint(got.status, " ", got.body)) {
			t.Errorf("got %+v, want %s", got, want)
		}
		cancel()
		r.await(func() bool { return len(r.Held()) == 0 && !r.Streaming() })
		if _, sent := r.Progress(rule); sent != 2 || !r.TakeCancelled("h") || r.TakeCancelled("h") || r.Release("h") {
			t.Errorf("%s: wrong state after the cancel", want)
		}
	}
}

func TestChunksAreWholeCharactersAndRepeatable(t *testing.T) {
	r, random, alphabet := start(t), rand.New(rand.NewPCG(1, 2)), []string{"a", " ", "日", "e\u0301", "👩‍👩‍👧", "🇯🇵", "\r\n"}
	for range 30 {
		var text strings.Builder
		for range random.IntN(80) {
			text.WriteString(alphabet[random.IntN(len(alphabet))])
		}
		r.Serve(&Rule{Parts: []Part{Text{text.String(), Pace{ChunkSize: random.IntN(4)}}}})
		pieces, again := (<-r.post(t.Context(), chat("turn", ""))).said(), (<-r.post(t.Context(), chat("turn", ""))).said()
		var got []string
		for _, piece := range pieces {
			got = append(got, characters(piece)...)
		}
		if !slices.Equal(got, characters(text.String())) || !slices.Equal(pieces, again) {
			t.Fatalf("%q came as %q, then as %q", text.String(), pieces, again)
		}
	}
}

func TestServedToolCallsCannotLoop(t *testing.T) {
	r := start(t)
	r.Serve(&Rule{Parts: []Part{ToolCall{Name: "read"}}})
	for range maxRounds {
		r.ask("turn", "")
	}
	next := r.post(t.Context(), chat("turn", ""))
	r.await(func() bool { return len(r.Waiting()) == 1 })
	if !r.Looping(r.Waiting()[0]) {
		t.Error("the loop is not reported")
	}
	r.Queue(says("done", When{}), 1)
	if got := (<-next).said(); !slices.Equal(got, []string{"done"}) || r.Looping(r.Requests()[0]) {
		t.Errorf("a queued reply did not end the loop: %q", got)
	}
}

func TestRequestsShareTheirText(t *testing.T) {
	r := start(t)
	r.Serve(says("ok", When{}))
	for range 2 {
		<-r.post(t.Context(), `{"model":"turn","tools":[{"function":{"name":"read"}}],"messages":[{"role":"system","content":"rules"},
			{"role":"user","content":[{"type":"text","text":"look"},{"type":"image_url"}]},
			{"role":"assistant","tool_calls":[{"function":{"name":"read","arguments":"{}"}}]},{"role":"tool","content":"result"}]}`)
		runtime.GC()
	}
	a, b := r.Requests()[0], r.Requests()[1]
	if a.System != "rules" || a.News() != "result" || a.Conversation() != "look\n[image_url]\n\nread {}\nresult" || !slices.Equal(a.Tools, []string{"read"}) {
		t.Errorf("read as %+v", a)
	}
	if unsafe.StringData(a.System) != unsafe.StringData(b.System) || unsafe.StringData(a.Messages[0].Text) != unsafe.StringData(b.Messages[0].Text) {
		t.Error("each request has its own copy")
	}
	if got := <-r.post(t.Context(), "{"); got.status != http.StatusBadRequest || len(r.Requests()) != 2 {
		t.Errorf("bad JSON got %+v", got)
	}
}
