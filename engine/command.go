package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"drive/engine/proc"
	"drive/engine/tools"
	"drive/scenario"
)

// maxCommandOutput is far more than a model can read.
const maxCommandOutput = 4 << 20

var errTooMuchOutput = fmt.Errorf("it printed more than %d MB, which is the limit", maxCommandOutput>>20)

// answerByCommand runs a tool's command in the project. The call's input reaches it only on standard input.
func (r *Run) answerByCommand(tool tools.Tool, command string) func(context.Context, *tools.Call) tools.Update {
	return func(ctx context.Context, call *tools.Call) tools.Update {
		output, err := r.runCommand(ctx, command, AsText(call.Input)+"\n")
		result, update := scenario.ToolResult{Output: string(output)}, tools.Update{}
		if err == nil && tool.OutputSchema != nil {
			if result.Structured, err = readAnswer(result.Output, tool.OutputSchema); err != nil {
				err = fmt.Errorf("what it printed %w", err)
			}
		}
		if err == nil {
			update, err = Success(tool, result)
		}
		switch {
		case ctx.Err() != nil:
			return tools.Update{Status: tools.Cancelled}
		case err != nil:
			return tools.Update{Status: tools.Failed, Output: fmt.Sprintf("The command of %s failed: %v", tool.Name, err)}
		}
		return update
	}
}

// runCommand leaves nothing of the command running.
func (r *Run) runCommand(ctx context.Context, command, input string) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	mark, stdout, stderr := r.host.box.NewMark(), &boundedOutput{overflow: cancel}, &proc.Tail{}
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	cmd.Dir, cmd.Env = string(r.Project()), append(r.Env(), string(mark))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), stdout, stderr
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, time.Second
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	release, err := proc.Own(cmd.Process.Pid)
	if err != nil {
		cancel(err)
	} else {
		defer release()
	}
	err = cmd.Wait()
	_ = cmd.Cancel()
	mark.Kill()
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return nil, fmt.Errorf("%w\n%s", err, strings.TrimSpace(stdout.kept.String()+stderr.String()))
	}
	return stdout.kept.Bytes(), nil
}

type boundedOutput struct {
	kept     bytes.Buffer
	overflow context.CancelCauseFunc
}

func (o *boundedOutput) Write(p []byte) (int, error) {
	if o.kept.Len()+len(p) > maxCommandOutput {
		o.overflow(errTooMuchOutput)
		return 0, errTooMuchOutput
	}
	return o.kept.Write(p)
}
