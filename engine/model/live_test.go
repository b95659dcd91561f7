package model

import (
	"strconv"
	"testing"

	"drive/engine/events"
	"drive/engine/wake"
)

func TestTrimBoundsWhatIsKept(t *testing.T) {
	m := New(Options{Dialect: Plain{}, Changed: &wake.Signal{}, Log: events.NewStream(func(*events.Event) {})})
	const total = 3 * keptRequests
	oldest := 0
	for n := range total {
		r := &Request{Kind: Turn, Messages: []Message{{"user", strconv.Itoa(n)}}}
		if m.admit(r); !m.Answer(r, &Rule{}) || m.Answer(r, &Rule{}) {
			t.Fatal("a request must take exactly one answer")
		}
		oldest = m.Trim()
	}
	kept := m.Requests()
	if len(kept) != keptRequests || kept[0].Number != oldest || kept[len(kept)-1].Number != total || len(m.texts) > keptRequests {
		t.Errorf("%d requests from number %d (Trim said %d), and %d texts", len(kept), kept[0].Number, oldest, len(m.texts))
	}
}
