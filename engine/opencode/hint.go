package opencode

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"time"
)

// hintDelay is how long a shell command or a subagent has run when OpenCode 2 adds
// "Press ctrl+b to move running work to the background" to the screen. A wait for permission counts.
const hintDelay = 3 * time.Second

// HintDue is when the last of the calls that are running now gets that hint, or the zero time if none will.
func (c *Client) HintDue(ctx context.Context) (due time.Time, err error) {
	if _, has := c.API.(apiV2); !has {
		return due, nil
	}
	var active envelope[map[string]json.RawMessage]
	if err := c.get(ctx, "/api/session/active", &active); err != nil {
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
		if err := c.get(ctx, "/api/session/"+url.PathEscape(session)+"/message?order=desc&limit=20", &newest); err != nil {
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
