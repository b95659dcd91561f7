package opencode

import (
	"context"
	"time"
)

type storedV2 struct {
	ID, ParentID, Title string
	Location            struct{ Directory string }
	// Time has the start of the last turn as Busy, and the last end of one as Idle.
	Time struct{ Updated, Busy, Idle, Archived float64 }
}

func (s storedV2) standing(active activeV2) Standing {
	switch {
	case active.Data[s.ID] != nil:
		return AtWork
	case s.Time.Busy > s.Time.Idle:
		return Unknown
	}
	return AtRest
}

func (a apiV2) stored(ctx context.Context, _ *Install) (sessions []Stored, err error) {
	var active activeV2
	if err := a.getOnceReady(ctx, activePath, &active); err != nil {
		return nil, err
	}
	listed, err := allPages[storedV2](ctx, a.Client, "/api/session")
	seen := map[string]bool{} // One that is updated meanwhile moves to the last page.
	for _, s := range listed {
		if !seen[s.ID] && s.ParentID == "" && s.Time.Archived == 0 {
			seen[s.ID] = true
			sessions = append(sessions, Stored{ID: s.ID, Title: s.Title, Dir: s.Location.Directory, Updated: time.UnixMilli(int64(s.Time.Updated)), Standing: s.standing(active)})
		}
	}
	return sessions, err
}

func (a apiV2) Standing(ctx context.Context, session string) (Standing, error) {
	var active activeV2
	var found envelope[storedV2]
	err := a.get(ctx, activePath, &active)
	if err == nil {
		err = a.get(ctx, sessionV2(session), &found)
	}
	return found.Data.standing(active), err
}
