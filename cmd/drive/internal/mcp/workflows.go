package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"drive/cmd/drive/internal/workflow"
	"drive/engine/proc"
)

const (
	// insideWorkflow is set for a workflow that a tool call runs. Its server starts this MCP server again.
	insideWorkflow = "DRIVE_INSIDE_WORKFLOW"
	// stopLimit is how long a workflow gets to interrupt its agents.
	stopLimit = 30 * time.Second
)

type workflowInput struct {
	Name string            `json:"name" jsonschema:"the workflow's name"`
	Vars map[string]string `json:"vars,omitempty" jsonschema:"values for its vars"`
}

func (t Sessions) workflowNames() (names []string) {
	for _, named := range workflow.All(t.Project) {
		names = append(names, named.Name)
	}
	return names
}

func (t Sessions) knownWorkflows() string {
	if names := t.workflowNames(); names != nil {
		return "The workflows are: " + strings.Join(names, ", ") + "."
	}
	return "There is none in .opencode/workflows."
}

// runWorkflow takes only a listed name, never a file.
func (t Sessions) runWorkflow(ctx context.Context, _ string, in workflowInput) (any, error) {
	if !slices.Contains(t.workflowNames(), in.Name) {
		return nil, fmt.Errorf("there is no workflow called %q. %s", in.Name, t.knownWorkflows())
	}
	if os.Getenv(insideWorkflow) != "" {
		return nil, errors.New("a workflow that a session started cannot start another.")
	}
	args := slices.Concat(t.Workflow[1:], []string{"-dir", t.Project})
	for name, value := range in.Vars {
		args = append(args, "-var", name+"="+value)
	}
	var output bytes.Buffer
	var log proc.Tail
	cmd := exec.CommandContext(ctx, t.Workflow[0], append(args, in.Name)...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = append(os.Environ(), insideWorkflow+"=1"), &output, &log, stopLimit
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if err := runOwned(cmd); err != nil {
		return nil, fmt.Errorf("the workflow failed (%w):\n%s", err, log.LastLines(20))
	}
	return map[string]json.RawMessage{"output": output.Bytes()}, nil
}

// runOwned runs a command that ends even if this drive is killed, so that no model is paid for work that nobody waits for.
func runOwned(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	release, err := proc.Own(cmd.Process.Pid)
	if err != nil {
		return errors.Join(err, cmd.Cancel(), cmd.Wait())
	}
	defer release()
	return cmd.Wait()
}
