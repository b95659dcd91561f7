package main

import (
	"net"
	"os"
	"os/exec"

	"github.com/rogpeppe/go-internal/testscript"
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

func instances(ts *testscript.TestScript, addresses []string) {
	ts.Setenv("TMPDIR", privateTemp(ts, ts.Defer))
	for _, address := range addresses {
		listener, err := net.Listen("tcp", address)
		if err != nil {
			ts.Fatalf("something that is not this test's may be listening at %s: %v", address, err)
		}
		listener.Close()
	}
}
