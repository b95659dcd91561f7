package opencode

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
	"time"

	"drive/engine/proc"
)

// stopGrace is how long a server gets to end by itself.
const stopGrace = 3 * time.Second

// Server is a running OpenCode server.
type Server struct {
	// Address is its host:port.
	Address string
	// Log is the end of what it printed.
	Log *proc.Tail

	cmd       *exec.Cmd
	input     io.Closer
	listening chan struct{}
	exited    chan struct{}
}

// Serve starts a server on a loopback port. It does not wait; Listening does.
func (i *Install) Serve(dir string, env []string) (*Server, error) {
	port, err := proc.ReservePort()
	if err != nil {
		return nil, err
	}
	s := &Server{
		Address: net.JoinHostPort("127.0.0.1", strconv.Itoa(port)), Log: &proc.Tail{},
		cmd:       i.command(dir, env, i.Line.serveArgs(port)...),
		listening: make(chan struct{}), exited: make(chan struct{}),
	}
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	s.cmd.Stderr = s.Log
	s.cmd.Stdout = &announcement{address: []byte(s.Address), log: s.Log, heard: sync.OnceFunc(func() { close(s.listening) })}
	s.cmd.WaitDelay = 100 * time.Millisecond // A child of the server may keep its pipes open.
	if s.input, err = s.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := s.cmd.Start(); err != nil {
		return nil, fmt.Errorf("OpenCode does not start: %w\n%s", err, HowToInstall)
	}
	release, err := proc.Own(s.Pid())
	go func() {
		_ = s.cmd.Wait()
		s.signal(syscall.SIGKILL)
		if release != nil {
			release()
		}
		close(s.exited)
	}()
	if err != nil {
		s.Kill()
		return nil, err
	}
	return s, nil
}

// announcement watches standard output, where a server names its address once it listens.
type announcement struct {
	address []byte
	log     io.Writer
	heard   func()
}

func (a *announcement) Write(p []byte) (int, error) {
	if bytes.Contains(p, a.address) {
		a.heard()
	}
	return a.log.Write(p)
}

// Listening waits until the server takes requests.
func (s *Server) Listening(ctx context.Context) error {
	select {
	case <-s.listening:
		return nil
	case <-s.exited:
		return fmt.Errorf("%w\n%s", s.Death(), HowToInstall)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Pid is the server's process id.
func (s *Server) Pid() int { return s.cmd.Process.Pid }

// Exited is closed once the server has ended.
func (s *Server) Exited() <-chan struct{} { return s.exited }

// Death describes the end of a server that has exited.
func (s *Server) Death() error {
	return fmt.Errorf("OpenCode's server ended by itself (%s).\nThe last that it printed:\n%s", s.cmd.ProcessState, s.Log.LastLines(15))
}

// Stop asks the server to end, and kills it if it has not within a few seconds.
func (s *Server) Stop() {
	s.input.Close()
	s.signal(syscall.SIGTERM)
	select {
	case <-s.exited:
	case <-time.After(stopGrace):
		s.Kill()
	}
}

// Kill ends the server at once.
func (s *Server) Kill() {
	s.signal(syscall.SIGKILL)
	<-s.exited
}

func (s *Server) signal(signal syscall.Signal) {
	select {
	case <-s.exited:
	default:
		_ = syscall.Kill(-s.Pid(), signal)
	}
}
