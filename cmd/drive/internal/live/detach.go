package live

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

// Detach runs drive with args in a session of its own, and leaves it running once it has called Announce.
// If ctx ends first, so does that drive.
func Detach(ctx context.Context, args []string) (response Response, err error) {
	self, err := os.Executable()
	if err != nil {
		return response, err
	}
	owner := exec.Command(self, args...)
	owner.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	output, err := owner.StdoutPipe()
	if err == nil {
		err = owner.Start()
	}
	if err != nil {
		return response, err
	}
	defer context.AfterFunc(ctx, func() { _ = owner.Process.Signal(syscall.SIGTERM) })()
	if json.NewDecoder(output).Decode(&response) != nil {
		return response, errors.Join(errors.New("the instance ended while it was starting."), owner.Wait())
	}
	if response.Failure != nil {
		_ = owner.Wait()
	}
	return response, response.Err()
}

// Announce tells the drive that called Detach how the start went.
func Announce(response Response, err error) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // That drive may be gone.
	response.Failure = failure(err)
	_ = json.NewEncoder(os.Stdout).Encode(response)
}
