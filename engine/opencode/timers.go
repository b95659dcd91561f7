package opencode

import (
	"cmp"
	"context"
	"strings"
	"time"
)

// hintDelay is how long a shell command or a subagent has run when OpenCode 2 adds
// "Press ctrl+b to move running work to the background" to the screen. A wait for permission counts.
const hintDelay = 3 * time.Second

// IsAside reports whether a row is a short word on something further up, such as the end of a job.
func IsAside(row string) bool { return strings.HasPrefix(strings.TrimSpace(row), "↳") }

// IsHint reports whether a row of the screen is that hint.
func IsHint(row string) bool { return strings.Contains(row, "to move running work to the background") }

// ShellPoll is the longest, with a little room, that an idle TUI takes to learn of a
// running command's new output. OpenCode 2 asks for it once a second.
const ShellPoll = 1200 * time.Millisecond

func (apiV1) HintDue(context.Context) (time.Time, error) { return time.Time{}, nil }

func (a apiV2) HintDue(ctx context.Context) (due time.Time, err error) {
	var active activeV2
	if err := a.get(ctx, activePath, &active); err != nil {
		return due, err
	}
	for session := range active.Data {
		var newest envelope[[]struct {
			Content []struct {
				Name  string
				State struct{ Status string }
				Time  struct{ Created, Ran int64 }
			}
		}]
		if err := a.get(ctx, sessionV2(session)+"/message?order=desc&limit=20", &newest); err != nil {
			return due, err
		}
		for _, message := range newest.Data {
			for _, call := range message.Content {
				at := time.UnixMilli(cmp.Or(call.Time.Ran, call.Time.Created)).Add(hintDelay)
				if call.State.Status == "running" && (call.Name == "shell" || call.Name == "subagent") && at.After(due) {
					due = at
				}
			}
		}
	}
	return due, nil
}
