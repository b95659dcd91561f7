package tools

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"drive/engine/events"
	"drive/engine/wake"
)

// capitals is a client whose tool names are in capitals.
type capitals struct{}

func (capitals) NativeCall(tool string, input map[string]any) (string, map[string]any) {
	return strings.ToUpper(tool), input
}

func (capitals) ScenarioCall(tool string, input map[string]any) (string, map[string]any) {
	return strings.ToLower(tool), input
}

type rig struct {
	*Bridge
	t   *testing.T
	url string
}

func start(t *testing.T, tools ...Tool) rig {
	b, mux := New(tools, capitals{}, &wake.Signal{}, events.NewLog(func(*events.Event) {})), http.NewServeMux()
	b.Mount(mux)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return rig{b, t, server.URL}
}

func (r rig) await(done func() bool) {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), 20*time.Second)
	defer cancel()
	if err := r.changed.Until(ctx, done); err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) send(ctx context.Context, method, path, body string) <-chan string {
	done := make(chan string, 1)
	go func() {
		defer close(done)
		request, _ := http.NewRequestWithContext(ctx, method, r.url+path, strings.NewReader(body))
		if response, err := http.DefaultClient.Do(request); err == nil {
			defer response.Body.Close()
			text, _ := io.ReadAll(response.Body)
			done <- string(text)
		}
	}()
	return done
}

func (r rig) call(ctx context.Context) (call *Call, answer <-chan string) {
	answer = r.send(ctx, "POST", "/call", `{"id":"c","tool":"SHELL","input":{"n":12345678901234567890}}`)
	r.await(func() bool { call = r.Take(func(c *Call) bool { return c.Tool == "shell" }); return call != nil })
	return call, answer
}

func TestProgressThenResult(t *testing.T) {
	r := start(t)
	call, answer := r.call(t.Context())
	if call.InputJSON() != `{"n":12345678901234567890}` || len(r.Open()) != 1 || r.Take(func(*Call) bool { return true }) != nil {
		t.Fatalf("call %+v", call)
	}
	for _, update := range []Update{{Status: Open, Output: "a"}, {Status: Succeeded, Output: "b", Exit: 1}} {
		if err := call.Update(update); err != nil {
			t.Fatal(err)
		}
	}
	const want = `{"status":"open","output":"a","exit":0}` + "\n" + `{"status":"succeeded","output":"b","exit":1}` + "\n"
	if got := <-answer; got != want || len(r.Open()) != 0 {
		t.Errorf("got %s", got)
	}
}

func TestSettlesOnceUnderRaces(t *testing.T) {
	r := start(t)
	const calls = 50
	for range calls {
		ctx, hangUp := context.WithCancel(t.Context())
		call, _ := r.call(ctx)
		var all sync.WaitGroup
		var wins atomic.Int32
		all.Go(hangUp)
		all.Go(r.CancelOpen)
		for _, status := range []Status{Succeeded, Failed} {
			all.Go(func() {
				if call.Update(Update{Status: status}) == nil {
					wins.Add(1)
				}
			})
		}
		all.Wait()
		if status := call.Status(); wins.Load() > 1 || (wins.Load() == 0) != (status == Cancelled) {
			t.Fatalf("%d updates won, and the call is %s", wins.Load(), status)
		}
	}
	if n := len(r.log.Events()); n != 2*calls {
		t.Errorf("%d events, want a start and an end for each of %d calls", n, calls)
	}
}

func TestHangingUpCancels(t *testing.T) {
	r := start(t)
	ctx, hangUp := context.WithCancel(t.Context())
	call, _ := r.call(ctx)
	hangUp()
	r.await(func() bool { return call.Status() == Cancelled })
	if err := call.Update(Update{Status: Succeeded}); err == nil || !strings.Contains(err.Error(), "cancelled by OpenCode") {
		t.Errorf("got %v", err)
	}
}

func TestToolThatAnswersIsNeverOpen(t *testing.T) {
	r := start(t, Tool{Name: "shell", Answer: func(_ context.Context, c *Call) Update { return Update{Status: Failed, Output: c.ID} }})
	if call, answer := r.call(t.Context()); call.Status() != Failed || !strings.Contains(<-answer, `"failed","output":"c"`) {
		t.Errorf("the call is %s", call.Status())
	}
}

func TestAttach(t *testing.T) {
	r := start(t, Tool{Name: "shell", Builtin: true}, Tool{Name: "old"})
	if got := <-r.send(t.Context(), "GET", "/tools", ""); !strings.Contains(got, `"version":1`) || !strings.Contains(got, "OLD") || r.Applied() != 0 {
		t.Errorf("first set: %s", got)
	}
	next := r.send(t.Context(), "GET", "/tools?applied=1", "")
	r.await(func() bool { return r.Applied() == 1 })
	version := r.Attach([]Tool{{Name: "new"}})
	if got := <-next; version != 2 || r.Applied() != 1 || !strings.Contains(got, "SHELL") || !strings.Contains(got, "NEW") || strings.Contains(got, "OLD") {
		t.Errorf("set %d: %s", version, got)
	}
	if _, ok := r.Tool("new"); !ok {
		t.Error("serving the set changed its names")
	}
}
