package opencode

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"drive/engine/sandbox"
)

// NextTyped stands for a call's id in HoldCommand, to hold the next TypedCommand. The plugin has it too.
const NextTyped = "!"

// EndedJob is a command or a subagent that ran in the background, or a TypedCommand.
type EndedJob struct {
	// Name is what OpenCode has called the job since its start.
	Name, Session string
	// ID is that of the Notice, which tells the model how the job ended.
	ID, Notice string
	// Untold is set while the notice waits for the session's next request.
	Untold bool
	// Typed is set for a TypedCommand. Its notice keeps a turn going as a job's does, but begins none.
	Typed bool
}

// TypedCommand is one that the user typed after "!". Name is as in an EndedJob.
type TypedCommand struct {
	Name, Session, Text string
	Began               time.Time
}

// Ends is false for a fork's copy of the command's notice.
func (j EndedJob) Ends(c TypedCommand) bool { return j.Name == c.Name && j.Session == c.Session }

// HoldCommand has the plugin keep the command of a coming call from ending, until a line is written to the pipe or it is closed.
// While it is open, it keeps a line that comes before the command starts.
func HoldCommand(box *sandbox.Sandbox, callID string) (*os.File, error) {
	pipe := filepath.Join(box.Private, fmt.Sprintf("hold-%x", sha256.Sum256([]byte(callID))))
	_ = os.Remove(pipe) // A call of the same id may never have run.
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		return nil, &os.PathError{Op: "mkfifo", Path: pipe, Err: err}
	}
	return os.OpenFile(pipe, os.O_RDWR, 0)
}

func (apiV1) EndedJobs(context.Context, ...string) ([]EndedJob, error) { return nil, nil }

func (apiV1) TypedCommands(context.Context) ([]TypedCommand, error) { return nil, nil }

func (apiV1) Works(context.Context, string) (bool, error) { return false, nil }

func (a apiV2) Works(ctx context.Context, session string) (bool, error) {
	var active activeV2
	err := a.get(ctx, activePath, &active)
	return active.Data[session] != nil, err
}

func (a apiV2) TypedCommands(ctx context.Context) (commands []TypedCommand, err error) {
	sessions, err := a.Sessions(ctx)
	for _, session := range sessions {
		messages, err := allPages[struct {
			ShellID, Command string
			Time             struct{ Created int64 }
		}](ctx, a.Client, sessionV2(session.ID)+"/message", "type=shell")
		if err != nil {
			return nil, err
		}
		for _, m := range messages {
			// A fork has copies.
			if !slices.ContainsFunc(commands, func(c TypedCommand) bool { return c.Name == m.ShellID }) {
				commands = append(commands, TypedCommand{m.ShellID, session.ID, m.Command, time.UnixMilli(m.Time.Created)})
			}
		}
	}
	slices.SortStableFunc(commands, func(a, b TypedCommand) int { return a.Began.Compare(b.Began) })
	return commands, err
}

// noticeV2 has no id if it is about something else.
type noticeV2 struct {
	Text     string
	Metadata struct{ JobID, ChildID, ShellID string }
}

func (a apiV2) EndedJobs(ctx context.Context, sessions ...string) (jobs []EndedJob, err error) {
	if len(sessions) == 0 {
		all, err := a.Sessions(ctx)
		if err != nil {
			return nil, err
		}
		for _, session := range all {
			sessions = append(sessions, session.ID)
		}
	}
	for _, session := range sessions {
		add := func(id string, notice noticeV2, untold bool) {
			inBackground := cmp.Or(notice.Metadata.JobID, notice.Metadata.ChildID)
			name := cmp.Or(inBackground, notice.Metadata.ShellID)
			if name != "" && !slices.ContainsFunc(jobs, func(job EndedJob) bool { return job.ID == id }) {
				jobs = append(jobs, EndedJob{Name: name, Session: session, ID: id, Notice: notice.Text, Untold: untold, Typed: inBackground == ""})
			}
		}
		// A notice moves from the inbox to the messages, so in this order none is missed.
		var inbox envelope[[]struct {
			ID      string
			Payload noticeV2
		}]
		if err := a.get(ctx, sessionV2(session)+"/inbox", &inbox); err != nil {
			return nil, err
		}
		told, err := allPages[struct {
			ID string
			noticeV2
		}](ctx, a.Client, sessionV2(session)+"/message", "type=synthetic")
		if err != nil {
			return nil, err
		}
		for _, message := range told {
			add(message.ID, message.noticeV2, false)
		}
		for _, item := range inbox.Data {
			add(item.ID, item.Payload, true)
		}
	}
	return jobs, nil
}
