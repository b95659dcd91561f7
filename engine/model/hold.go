package model

import "slices"

// Hold is a part at which a reply stops until it is released.
type Hold struct{ Name string }

// stop is one reply standing at a hold.
type stop struct {
	hold     *Hold
	request  *Request
	released bool
}

// Release lets the reply that has stood longest at a hold of that name go on.
// It reports false if none stands there.
func (m *Model) Release(name string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	i := slices.IndexFunc(m.held, func(s *stop) bool { return s.hold.Name == name })
	if i < 0 {
		return false
	}
	m.held[i].released = true
	m.held = slices.Delete(m.held, i, i+1)
	m.streaming++
	m.options.Changed.Notify()
	return true
}

// TakeCancelled reports, once for each, a reply that the client gave up at a hold of that name.
func (m *Model) TakeCancelled(name string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.cancelled[name] == 0 {
		return false
	}
	m.cancelled[name]--
	return true
}

// Held lists the holds at which a reply stands.
func (m *Model) Held() []*Hold {
	m.mu.Lock()
	defer m.mu.Unlock()
	holds := make([]*Hold, len(m.held))
	for i, s := range m.held {
		holds[i] = s.hold
	}
	return holds
}

// stand blocks until the hold is released, or the client goes away.
func (s *stream) stand(hold *Hold) error {
	m, here := s.model, &stop{hold: hold, request: s.request}
	m.change(func() {
		s.countSent()
		m.held = append(m.held, here)
		m.streaming--
	})
	err := m.until(s.ctx, func() bool { return here.released })
	m.change(func() {
		if !here.released {
			m.held = slices.DeleteFunc(m.held, func(s *stop) bool { return s == here })
			m.cancelled[hold.Name]++
			m.streaming++
		}
	})
	return err
}
