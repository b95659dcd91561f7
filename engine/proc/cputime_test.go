package proc

import (
	"os/exec"
	"testing"
	"time"
)

func TestWorkedCountsOnlyWork(t *testing.T) {
	if !SeesWork {
		t.Skip("this system does not tell")
	}
	sleeper, worker := exec.CommandContext(t.Context(), "sleep", "1000"), exec.CommandContext(t.Context(), "sh", "-c", "while :; do :; done")
	for _, cmd := range []*exec.Cmd{sleeper, worker} {
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = cmd.Wait() })
	}
	const some = 100 * time.Millisecond
	for end := time.Now().Add(time.Minute); Worked(worker.Process.Pid) < some; time.Sleep(some / 10) {
		if time.Now().After(end) {
			t.Fatal("a loop has used no time")
		}
	}
	if used := Worked(sleeper.Process.Pid); used >= some/2 {
		t.Errorf("a sleeper has used %s", used)
	}
}
