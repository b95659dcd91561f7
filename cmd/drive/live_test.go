package main

import (
	"net"
	"net/netip"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sys/unix"
)

// privateTemp is a TMPDIR that keeps a test's instances apart from the user's. None outlives the test.
func privateTemp(t interface{ Fatalf(string, ...any) }, cleanup func(func())) string {
	dir, err := os.MkdirTemp("/tmp", "") // A long one would be passed over.
	if err != nil {
		t.Fatalf("%v", err)
	}
	cleanup(func() {
		prune := exec.Command("drive", "prune", "-force")
		prune.Env = append(os.Environ(), "TMPDIR="+dir)
		_ = prune.Run()
		_ = os.RemoveAll(dir)
	})
	return dir
}

// reserve keeps Linux from lending a port to some connection, until the test ends. One that had it
// keeps it for a minute after its end. The socket does not listen, so a server can still take the port.
func reserve(ts *testscript.TestScript, address netip.AddrPort) {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	ts.Check(err)
	ts.Defer(func() { _ = unix.Close(socket) })
	unix.CloseOnExec(socket)
	ts.Check(unix.SetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1))
	for start := time.Now(); time.Since(start) < 2*time.Minute; time.Sleep(100 * time.Millisecond) {
		if unix.Bind(socket, &unix.SockaddrInet4{Addr: address.Addr().As4(), Port: int(address.Port())}) == nil {
			return
		}
	}
}

func instances(ts *testscript.TestScript, addresses []string) {
	ts.Setenv("TMPDIR", privateTemp(ts, ts.Defer))
	for _, address := range addresses {
		if runtime.GOOS == "linux" {
			reserve(ts, netip.MustParseAddrPort(address))
		}
		listener, err := net.Listen("tcp", address)
		if err != nil {
			ts.Fatalf("something that is not this test's may be listening at %s: %v", address, err)
		}
		listener.Close()
	}
}
