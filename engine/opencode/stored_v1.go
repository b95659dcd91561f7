package opencode

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"time"
)

// stepGap outlasts the time between two messages of a turn.
const stepGap = 30 * time.Second

// lastMessagesV1 selects each session's last message, unless it was complete before a time.
const lastMessagesV1 = `select s.id, m.data ->> 'role' role, m.data ->> 'finish' finish, m.data ->> '$.error.name' failure,
  m.data ->> '$.time.created' created, m.data ->> '$.time.completed' completed
from session s join message m on m.id = (select id from message where session_id = s.id order by time_created desc, id desc limit 1)
where completed is null or completed > %d`

// lastMessageV1 is all that this line's record tells of whether a turn is open.
type lastMessageV1 struct {
	ID, Role, Finish, Failure string
	Created, Completed        int64
}

// standing goes by age where a turn may have ended just as well: after a prompt or a tool call.
func (m lastMessageV1) standing() Standing {
	recent := time.Since(time.UnixMilli(max(m.Created, m.Completed))) < stepGap
	switch {
	case m.Role == "assistant" && m.Completed == 0,
		recent && m.Failure == "" && (m.Role == "user" || m.Finish == "tool-calls" || m.Finish == "unknown"):
		return Unknown
	}
	return AtRest
}

func (a apiV1) stored(ctx context.Context, install *Install) ([]Stored, error) {
	var listed []struct {
		ID, Title, Directory, Agent string
		Model                       struct{ ID, ProviderID string }
		Time                        struct{ Updated int64 }
	}
	if err := a.get(ctx, "/experimental/session?roots=true&limit=1000000", &listed); err != nil || len(listed) == 0 {
		return nil, err
	}
	standings, otherwise := a.standings(ctx, install)
	sessions := make([]Stored, len(listed))
	for i, s := range listed {
		sessions[i] = Stored{ID: s.ID, Title: s.Title, Dir: s.Directory, Updated: time.UnixMilli(s.Time.Updated), Standing: otherwise, Kept: Submission{Agent: s.Agent}}
		if standing, found := standings[s.ID]; found {
			sessions[i].Standing = standing
		}
		if s.Model.ID != "" {
			sessions[i].Kept.Model = s.Model.ProviderID + "/" + s.Model.ID
		}
	}
	return sessions, nil
}

// standings asks "opencode db", because asking the server would load every project and run its plugins.
func (a apiV1) standings(ctx context.Context, install *Install) (some map[string]Standing, others Standing) {
	query := fmt.Sprintf(lastMessagesV1, time.Now().Add(-stepGap).UnixMilli())
	cmd := exec.CommandContext(ctx, install.Command[0], slices.Concat(install.Command[1:], []string{"db", query, "--format", "json"})...)
	cmd.Dir, cmd.WaitDelay = a.dir, time.Second
	output, err := cmd.Output()
	var last []lastMessageV1
	if err != nil || json.Unmarshal(output, &last) != nil {
		return nil, Unknown
	}
	some = map[string]Standing{}
	for _, m := range last {
		some[m.ID] = m.standing()
	}
	return some, AtRest
}

func (a apiV1) Standing(ctx context.Context, session string) (Standing, error) {
	var last []struct {
		Info struct {
			Role, Finish string
			Error        errorV1
			Time         struct{ Created, Completed int64 }
		}
	}
	if err := a.get(ctx, sessionV1(session)+"/message?limit=1", &last); err != nil || len(last) == 0 {
		return AtRest, err
	}
	m := last[0].Info
	return lastMessageV1{Role: m.Role, Finish: m.Finish, Failure: m.Error.Name, Created: m.Time.Created, Completed: m.Time.Completed}.standing(), nil
}
