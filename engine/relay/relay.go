// Package relay is the network between the TUIs and the server: a TCP proxy
// with one address for a whole run, on which faults can be laid.
package relay

import (
	"context"
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"drive/engine/wake"
)

// Faults are what is wrong with the network. The zero value is a healthy one.
type Faults struct {
	// Latency delays bytes in each direction, by up to Jitter more or less.
	Latency, Jitter time.Duration
	// Blackhole holds all bytes back, as a lost link does, until it is lifted.
	Blackhole bool
	// RefuseNew resets new connections and leaves the open ones alone.
	RefuseNew bool
}

// Gate is shown bytes that are about to arrive, and holds them back until it returns. It must not keep them.
// If the link is lost meanwhile, it is shown them again once the link is back.
type Gate func(ctx context.Context, data []byte)

// Relay forwards loopback connections to a server.
type Relay struct {
	listener net.Listener
	admit    Gate
	changed  wake.Signal
	carrying atomic.Int64
	gated    atomic.Int64
	streams  atomic.Int64

	mu       sync.Mutex
	upstream string
	faults   Faults
	jitter   *rand.Rand
	// epoch ends when the open connections are dropped.
	epoch    context.Context
	endEpoch context.CancelFunc
}

// Start listens. Connections wait for the first Forward, so a client can start
// at the same time as its server. admit, unless nil, stands in front of the server.
func Start(admit Gate) (*Relay, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &Relay{listener: listener, admit: admit, jitter: rand.New(rand.NewPCG(1, 1))}
	r.epoch, r.endEpoch = context.WithCancel(context.Background())
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go r.serve(client.(*net.TCPConn))
		}
	}()
	return r, nil
}

// URL is where clients connect.
func (r *Relay) URL() string { return "http://" + r.listener.Addr().String() }

// Forward sends new connections to a host:port.
func (r *Relay) Forward(address string) { r.change(func() { r.upstream = address }) }

// Alter changes the faults.
func (r *Relay) Alter(alter func(*Faults)) { r.change(func() { alter(&r.faults) }) }

// Drop resets every open connection.
func (r *Relay) Drop() {
	r.change(func() {
		r.endEpoch()
		r.epoch, r.endEpoch = context.WithCancel(context.Background())
	})
}

// Faults gives the faults in force.
func (r *Relay) Faults() Faults {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.faults
}

// Carrying reports whether bytes are on their way.
func (r *Relay) Carrying() bool { return r.carrying.Load() > 0 }

// Moving is Carrying for the bytes that do not stand at the gate.
func (r *Relay) Moving() bool { return r.carrying.Load() > r.gated.Load() }

// Streams counts the open connections on which the server sends events.
func (r *Relay) Streams() int { return int(r.streams.Load()) }

// Close stops listening and drops every connection.
func (r *Relay) Close() {
	_ = r.listener.Close()
	r.change(func() { r.endEpoch() })
}

func (r *Relay) change(apply func()) {
	r.mu.Lock()
	apply()
	r.mu.Unlock()
	r.changed.Notify()
}

func (r *Relay) delay() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	jitter := r.faults.Jitter
	return r.faults.Latency - jitter + time.Duration(r.jitter.Int64N(int64(2*jitter)+1))
}
