package model

import (
	"slices"
	"time"
)

// keptRequests is how many requests Trim leaves.
const keptRequests = 500

// Answer gives a waiting request a reply of its own. It reports false if the request no longer waits.
func (m *Model) Answer(r *Request, reply *Rule) (answered bool) {
	m.change(func() {
		i := slices.Index(m.waiting, r)
		if answered = i >= 0; answered {
			m.waiting, r.rule = slices.Delete(m.waiting, i, i+1), reply
			m.streaming++
			delete(m.rounds, r.Session)
		}
	})
	return answered
}

// Asked counts the requests so far, but title requests.
func (m *Model) Asked() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.forgotten + len(m.requests)
}

// ReplyTo is the reply of a request, or nil.
func (m *Model) ReplyTo(r *Request) *Rule {
	m.mu.Lock()
	defer m.mu.Unlock()
	return r.rule
}

// Replied is when the reply to a request ended, if it has. whole is false until then, and if the client gave it up.
func (m *Model) Replied(r *Request) (at time.Time, whole bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return r.replied, r.whole
}

// Queued lists the rules that still wait for a request.
func (m *Model) Queued() []*Rule {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.queue)
}

// Newest is the rule that was queued or served last, even if a request has taken it.
func (m *Model) Newest() *Rule {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.newest
}

// Serves reports whether Serve was ever called.
func (m *Model) Serves() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.served) > 0
}

// Withdraw takes rules out of the queue.
func (m *Model) Withdraw(rules []*Rule) {
	m.change(func() {
		m.queue = slices.DeleteFunc(m.queue, func(rule *Rule) bool { return slices.Contains(rules, rule) })
	})
}

// Trim forgets all but the newest requests, and gives the number of the oldest that Requests still lists.
func (m *Model) Trim() (oldest int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if extra := len(m.requests) - keptRequests; extra > 0 {
		m.requests, m.forgotten = slices.Clone(m.requests[extra:]), m.forgotten+extra
		clear(m.texts)
		newest := m.requests[keptRequests-1]
		m.texts[newest.System] = newest.System
		for _, message := range newest.Messages {
			m.texts[message.Text] = message.Text
		}
	}
	return m.forgotten + 1
}
