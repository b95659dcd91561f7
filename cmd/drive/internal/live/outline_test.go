package live

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gopkg.in/yaml.v3"

	"drive/engine/events"
	"drive/engine/model"
	"drive/engine/wake"
)

// playReplies does "queue", "serve" and "submit" steps on a new model, and gives the text of each reply.
func playReplies(entries []*entry) (m *model.Model, said []string) {
	m = model.New(model.Options{Dialect: model.Plain{}, Changed: &wake.Signal{}, Log: events.NewLog(func(*events.Event) {})})
	gone, cancel := context.WithCancel(context.Background())
	cancel() // A request that no reply fits must not wait for one.
	value := func(n *yaml.Node) string { return cmp.Or(n, word("")).Value }
	for _, e := range entries {
		options := optionsOf(e.node)
		e.at(time.Now())
		if verbOf(e.node) == "submit" {
			body := fmt.Sprintf(`{"messages": [{"role": "user", "content": %q}]}`, options.Value)
			m.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(gone, "POST", "/", strings.NewReader(body)))
			if said = append(said, ""); m.ReplyTo(m.Requests()[len(said)-1]) != nil {
				said[len(said)-1] = fmt.Sprint(m.ReplyTo(m.Requests()[len(said)-1]).Parts)
			}
			continue
		}
		e.reply = &model.Rule{When: model.When{Text: value(field(options, "when"))}}
		for _, part := range partsOf(clone(e.node)).Content {
			e.reply.Parts = append(e.reply.Parts, model.Raw(part.Value))
		}
		if times, _ := strconv.Atoi(value(field(options, "times"))); verbOf(e.node) == "queue" {
			m.Queue(e.reply, max(1, times))
		} else {
			m.Serve(e.reply)
		}
	}
	return m, said
}

func TestChangingOneReplyLeavesAllOthers(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		var entries []*entry
		for n := range 20 {
			when := pick("", "when: a, ", "when: b, ")
			text := pick("submit: a", "submit: b", "submit: ab", "submit: c", "queue: rN", "serve: {"+when+"reply: rN}", "queue: {"+when+"reply: rN, times: "+pick("1", "2", "4")+"}")
			entries = append(entries, &entry{node: parse([]byte(strings.Replace(text, "N", strconv.Itoa(n), 1)))})
		}
		m, want := playReplies(entries)
		o := &outline{tally: &tally{}, model: m, requests: m.Requests(), entries: entries, apart: map[*model.Request]*entry{}}
		for _, n := range random.Perm(len(want))[:min(3, len(want))] {
			if changed := o.endWith(o.requests[n], word("changed")); changed != (want[n] != "") {
				t.Fatalf("seed %d: request %d was changed: %v", seed, n, changed)
			}
			want[n] = strings.Replace(want[n], "]", " changed]", 1)
		}
		if _, got := playReplies(o.entries); !slices.Equal(got, want) {
			t.Fatalf("seed %d: the replies are %q, want %q", seed, got, want)
		}
	}
}

func TestReleasesGoWhereTheJobsEnded(t *testing.T) {
	start := time.Now()
	after := func(ms int) time.Time { return start.Add(time.Duration(ms) * time.Millisecond) }
	// Each step lasts 2 seconds, with a request after 100 ms. Jobs end at the two times. No wait is written for no requests.
	for _, c := range []struct {
		step string
		ends [2]int
		want string
	}{
		{"waitFor: x", [2]int{1000, 1900}, "expectRequests a A expectRequests b B waitFor"},
		{"release: x", [2]int{1000, 1100}, "expectRequests a A expectRequests b B x"},
		{"click: x", [2]int{1000, 1900}, "expectRequests a A expectRequests b click B"},
		{"press: x", [2]int{1000, 1900}, "press expectRequests a A expectRequests b B"},
		{"press: x", [2]int{50, 2500}, "a press A expectRequests b B"},
		{"agent: x", [2]int{1000, 2500}, "a agent A expectRequests b B"},
	} {
		m, _ := playReplies([]*entry{{node: parse([]byte("submit: x"))}})
		m.Requests()[0].Came = after(100)
		o := &outline{tally: &tally{}, model: m, requests: m.Requests(), entries: []*entry{{node: parse([]byte(c.step)), began: start, done: after(2000)}}}
		for n, name := range []string{"a", "b"} {
			end := after(c.ends[n])
			place := o.release(name, &holdPoint{request: o.requests[0]}, end, o.askedBefore(end))
			o.insert(place, (&entry{node: step(strings.ToUpper(name), nil)}).at(end))
		}
		var got []string
		for _, e := range o.entries {
			got = append(got, cmp.Or(field(e.node, "release"), word(verbOf(e.node))).Value)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s with ends at %v: got %v, want %s", c.step, c.ends, got, c.want)
		}
	}
}
