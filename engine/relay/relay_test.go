package relay

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened that " + what)
		}
	}
}

func idle() bool {
	stacks := make([]byte, 1<<20)
	return !bytes.Contains(stacks[:runtime.Stack(stacks, true)], []byte("relay.(*Relay)."))
}

type rig struct {
	*Relay
	t      *testing.T
	server net.Listener
}

func start(t *testing.T) rig { return startGated(t, nil) }

// startGated also checks that closing leaves nothing behind.
func startGated(t *testing.T, admit Gate) rig {
	r := rig{must(Start(admit)), t, must(net.Listen("tcp", "127.0.0.1:0"))}
	t.Cleanup(func() {
		r.Close()
		r.server.Close()
		eventually(t, "all goroutines ended", func() bool { return idle() && !r.Carrying() })
	})
	return r
}

func (r rig) keep(conn net.Conn) *net.TCPConn {
	_ = conn.SetDeadline(time.Now().Add(20 * time.Second))
	r.t.Cleanup(func() { conn.Close() })
	return conn.(*net.TCPConn)
}

func (r rig) dial() (net.Conn, error) { return net.Dial("tcp", strings.TrimPrefix(r.URL(), "http://")) }

func (r rig) connect() (client, server *net.TCPConn) {
	client = r.keep(must(r.dial()))
	r.Forward(r.server.Addr().String())
	return client, r.keep(must(r.server.Accept()))
}

func (r rig) passes(from, to net.Conn) {
	r.t.Helper()
	must(from.Write([]byte("x")))
	if _, err := to.Read(make([]byte, 1)); err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) wantReset(conn net.Conn) {
	r.t.Helper()
	if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, syscall.ECONNRESET) {
		r.t.Fatalf("got %v, want a reset", err)
	}
}

func TestLatencyKeepsOrder(t *testing.T) {
	r := start(t)
	r.Alter(func(f *Faults) { f.Latency, f.Jitter = 30*time.Millisecond, 20*time.Millisecond })
	client, server := r.connect()
	sent, began := make([]byte, 1<<20), time.Now()
	must(rand.NewChaCha8([32]byte{}).Read(sent))
	go func() {
		for piece := range slices.Chunk(sent, 999) {
			_, _ = client.Write(piece)
		}
		_ = client.CloseWrite()
	}()
	if got := must(io.ReadAll(server)); !bytes.Equal(got, sent) || time.Since(began) < 10*time.Millisecond {
		t.Errorf("%d bytes came, changed or too early", len(got))
	}
	r.passes(server, client)
	eventually(t, "nothing was carried", func() bool { return !r.Carrying() })
}

func TestBlackholeHoldsThenDelivers(t *testing.T) {
	r := start(t)
	client, server := r.connect()
	r.Alter(func(f *Faults) { f.Blackhole = true })
	must(server.Write([]byte("held")))
	server.Close()
	eventually(t, "bytes were carried", r.Carrying)
	_ = client.SetReadDeadline(time.Now().Add(50 * time.Millisecond))
	if n, err := client.Read(make([]byte, 9)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("%d bytes came through: %v", n, err)
	}
	r.Alter(func(f *Faults) { *f = Faults{} })
	if got := string(must(io.ReadAll(r.keep(client)))); got != "held" {
		t.Errorf("got %q", got)
	}
}

func TestGateHoldsOneRequestOnly(t *testing.T) {
	held, open := make(chan struct{}), make(chan struct{})
	r := startGated(t, func(_ context.Context, data []byte) {
		if string(data) == "?" {
			close(held)
			<-open
		}
	})
	client, server := r.connect()
	must(client.Write([]byte("?")))
	<-held
	r.passes(r.connect())
	r.passes(server, client)
	_ = server.SetReadDeadline(time.Now().Add(50 * time.Millisecond))
	if n, err := server.Read(make([]byte, 9)); !errors.Is(err, os.ErrDeadlineExceeded) || !r.Carrying() {
		t.Errorf("%d bytes came through, or do not count as carried: %v", n, err)
	}
	eventually(t, "only the held bytes are left", func() bool { return !r.Moving() })
	close(open)
	if n, err := r.keep(server).Read(make([]byte, 9)); n != 1 {
		t.Errorf("%d bytes came: %v", n, err)
	}
}

func TestBlackholeHoldsWhatWasAtTheGate(t *testing.T) {
	held, open := make(chan struct{}, 2), make(chan struct{})
	r := startGated(t, func(context.Context, []byte) {
		held <- struct{}{}
		<-open
	})
	client, server := r.connect()
	must(client.Write([]byte("?")))
	<-held
	r.Alter(func(f *Faults) { f.Blackhole = true })
	open <- struct{}{}
	_ = server.SetReadDeadline(time.Now().Add(50 * time.Millisecond))
	if n, err := server.Read(make([]byte, 9)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("%d bytes came through: %v", n, err)
	}
	r.Alter(func(f *Faults) { f.Blackhole = false })
	close(open)
	if n, err := r.keep(server).Read(make([]byte, 9)); n != 1 {
		t.Errorf("%d bytes came: %v", n, err)
	}
}

func TestRefuseNewSparesOpenConnections(t *testing.T) {
	r := start(t)
	client, server := r.connect()
	r.Alter(func(f *Faults) { f.RefuseNew = true })
	if late, err := r.dial(); err == nil {
		r.wantReset(r.keep(late))
	} else if !errors.Is(err, syscall.ECONNRESET) {
		t.Error(err)
	}
	r.passes(client, server)
}

func TestDropResetsBothEnds(t *testing.T) {
	r := start(t)
	for i := range 100 {
		client, server := r.connect()
		r.passes(client, server)
		if i%2 == 1 {
			r.Alter(func(f *Faults) { f.Latency = time.Hour })
			must(client.Write([]byte("lost")))
			eventually(t, "bytes were carried", r.Carrying)
		}
		r.Drop()
		r.wantReset(client)
		r.wantReset(server)
		r.Alter(func(f *Faults) { *f = Faults{} })
		eventually(t, "nothing was carried", func() bool { return !r.Carrying() })
	}
}

func TestConnectionWaitsForForward(t *testing.T) {
	r := start(t)
	client := r.keep(must(r.dial()))
	must(client.Write([]byte("early")))
	_ = client.CloseWrite()
	eventually(t, "the connection waited", func() bool { return !idle() })
	r.Forward(r.server.Addr().String())
	if got := string(must(io.ReadAll(r.keep(must(r.server.Accept()))))); got != "early" {
		t.Errorf("got %q", got)
	}
}

func TestVanishedClientFreesItsLink(t *testing.T) {
	r := start(t)
	client, server := r.connect()
	r.passes(client, server)
	reset(client)
	eventually(t, "the link ended", idle)
}

func TestStreams(t *testing.T) {
	r := start(t)
	answer := func(head string) net.Conn {
		client, server := r.connect()
		must(io.WriteString(server, head))
		must(io.ReadFull(client, make([]byte, len(head))))
		return server
	}
	const events = "HTTP/1.1 200 OK\r\nDate: today\r\nContent-Type: text/event-stream\r\n\r\n"
	answer("HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\ncontent-type: text/event-stream")
	answer(strings.Replace(events, "200 OK", "503 Service Unavailable", 1))
	first := answer(events)
	answer(events)
	if got := r.Streams(); got != 2 {
		t.Fatalf("%d streams, want 2", got)
	}
	first.Close()
	eventually(t, "one stream was left", func() bool { return r.Streams() == 1 })
	r.Drop()
	eventually(t, "no stream was left", func() bool { return r.Streams() == 0 })
}
