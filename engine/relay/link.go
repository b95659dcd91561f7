package relay

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"drive/engine/wake"
)

// packet is bytes on their way, and when they are to arrive.
type packet struct {
	data []byte
	due  time.Time
}

// packetsInFlight bounds a direction's memory; beyond it the sender waits.
const packetsInFlight = 256

// eventStream is the head of an answer that holds server-sent events.
var eventStream = regexp.MustCompile(`(?i)\AHTTP/1\.1 200.*\n(?:.+\r\n)*content-type: text/event-stream`)

func (r *Relay) serve(client *net.TCPConn) {
	r.mu.Lock()
	epoch, refused := r.epoch, r.faults.RefuseNew
	r.mu.Unlock()

	var upstream string
	if refused || r.changed.Until(epoch, func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		upstream = r.upstream
		return upstream != ""
	}) != nil {
		reset(client)
		return
	}
	conn, err := net.Dial("tcp", upstream)
	if err != nil {
		reset(client)
		return
	}
	server := conn.(*net.TCPConn)
	defer client.Close()
	defer server.Close()
	defer context.AfterFunc(epoch, func() { reset(client); reset(server) })()

	var directions sync.WaitGroup
	directions.Go(func() { r.carry(epoch, client, server, r.admit) })
	directions.Go(func() { r.carry(epoch, server, client, nil) })
	directions.Wait()
}

// carry moves one direction's bytes, in order, until its sender is done.
func (r *Relay) carry(ctx context.Context, from, to *net.TCPConn, gate Gate) {
	packets := make(chan packet, packetsInFlight)
	var ended error
	var queued atomic.Int64
	pass := func(p packet) {
		if r.deliver(ctx, p, to, gate) != nil {
			reset(from)
		}
		r.carrying.Add(-1)
	}
	go func() {
		defer close(packets)
		buffer, streaming := make([]byte, 16<<10), false
		for {
			n, err := from.Read(buffer)
			if err != nil {
				ended = err
				return
			}
			if !streaming && eventStream.Match(buffer[:n]) {
				streaming = true
				r.streams.Add(1)
				defer r.streams.Add(-1)
			}
			r.carrying.Add(1)
			if queued.Load() == 0 && r.Faults() == (Faults{}) {
				pass(packet{data: buffer[:n]}) // This spares a thread its waking.
				continue
			}
			queued.Add(1)
			packets <- packet{bytes.Clone(buffer[:n]), time.Now().Add(r.delay())}
		}
	}()
	for p := range packets {
		pass(p)
		queued.Add(-1)
	}
	_ = r.awaitLink(ctx)
	switch {
	case ctx.Err() != nil: // A drop must never look like an orderly end.
		reset(to)
	case errors.Is(ended, io.EOF):
		_ = to.CloseWrite()
	default: // The sender is gone, so the other direction ends too.
		to.Close()
	}
}

func (r *Relay) deliver(ctx context.Context, p packet, to net.Conn, gate Gate) error {
	if err := wake.Sleep(ctx, time.Until(p.due)); err != nil {
		return err
	}
	for lost := true; lost; lost = r.Faults().Blackhole {
		if err := r.awaitLink(ctx); err != nil {
			return err
		}
		if gate != nil {
			r.gated.Add(1)
			gate(ctx, p.data)
			r.gated.Add(-1)
		}
	}
	_, err := to.Write(p.data)
	return err
}

func (r *Relay) awaitLink(ctx context.Context) error {
	return r.changed.Until(ctx, func() bool { return !r.Faults().Blackhole })
}

func reset(conn *net.TCPConn) {
	_ = conn.SetLinger(0)
	conn.Close()
}
