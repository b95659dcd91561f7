package engine

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"drive/engine/opencode"
	"drive/engine/wake"
	"drive/scenario"
)

// jobInterval is long enough for the server to be seen at rest between two questions about its jobs.
const jobInterval = 250 * time.Millisecond

// serveResult answers the plugin once the result of a call may go on: at once, or when the jobs of its "afterJobs" have ended.
func (r *Run) serveResult(_ http.ResponseWriter, request *http.Request) {
	ctx, id := request.Context(), request.URL.Query().Get("call")
	session, wanted := r.Model.CallEnded(id)
	client, err := r.API()
	if wanted == 0 || err != nil {
		return
	}
	defer r.heldResults.Delete(request)
	// The plugin is not told of an interruption, so the end of the turn is the only sign of one.
	for {
		jobs, err := client.EndedJobs(ctx, session)
		if err == nil && len(jobs) >= wanted {
			return
		} else if activity, err := client.Activity(ctx); err == nil && activity == opencode.Idle {
			return
		}
		pos, _ := r.Model.Origin(id).(scenario.Pos)
		r.heldResults.Store(request, fmt.Sprintf(`The result of the call at %s is held by "afterJobs: %d", since %d of its session's jobs in the background have ended. Lower that number, or let the job end sooner.`, pos, wanted, len(jobs)))
		if wake.Sleep(ctx, jobInterval) != nil {
			return
		}
	}
}

// explainHeldResults has a line for each result that waits for jobs.
func (r *Run) explainHeldResults() (lines []string) {
	for _, line := range r.heldResults.Range {
		lines = append(lines, line.(string))
	}
	slices.Sort(lines)
	return lines
}
