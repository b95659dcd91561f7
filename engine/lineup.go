package engine

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"drive/engine/model"
)

// OpenCode starts a reply's subagents all at once. Which is made first, which the TUI hears of first and which
// asks the model first are then down to chance, and decide the order of their replies and of their dialogs.
// So they start one by one in the order of their calls, and their replies go out in the order of their requests.

// lineupLooks is how many quiet looks lie between two that leave the lineup.
const lineupLooks = 3

// rank orders those who wait. All starts come before the replies, so each subagent asks once before any asks again.
type rank struct {
	reply  bool
	number int
}

func (p rank) before(other rank) bool {
	if p.reply != other.reply {
		return other.reply
	}
	return p.number < other.number
}

// lineup has the subagents' starts and replies that wait for their turn.
type lineup struct {
	mu      sync.Mutex
	waiting []rank
	// stirred is set from when one joins until OpenCode has been seen at rest with none waiting.
	stirred bool
}

func (l *lineup) join(p rank) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting, l.stirred = append(l.waiting, p), true
}

func (l *lineup) leave(p rank) {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.Index(l.waiting, p)
	l.waiting = slices.Delete(l.waiting, i, i+1)
}

func (l *lineup) isFirst(p rank) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return !slices.ContainsFunc(l.waiting, func(other rank) bool { return other.before(p) })
}

func (l *lineup) isStirred() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.stirred
}

func (l *lineup) calm() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stirred = len(l.waiting) > 0
}

// letSubagentsRun comes before a step. The last one may have waited for one subagent, while the others were on their way.
// It waits until they have all got as far as they can at once.
func (r *Run) letSubagentsRun(ctx context.Context) {
	for start := time.Now(); r.lineup.isStirred() && !r.Model.Trickling() && time.Since(start) < r.Scale(restLimit) && ctx.Err() == nil; r.lineup.calm() {
		r.catchUp(ctx, restLimit, stillLooks, r.openTUIs(), r.Model.Trickling)
	}
}

// serveSubagentStart answers the plugin once the subagent of a call may start.
func (r *Run) serveSubagentStart(_ http.ResponseWriter, request *http.Request) {
	r.awaitTurn(request.Context(), rank{number: r.Model.CallNumber(request.URL.Query().Get("call"))}, false)
}

// beforeReply holds back a reply that could overtake something.
func (r *Run) beforeReply(ctx context.Context, request *model.Request) {
	if request.Subagent {
		r.awaitTurn(ctx, rank{reply: true, number: request.Number}, request.OpensSession())
	} else if request.OpensSession() && request.GetsToolCall() {
		r.tuisCatchUp(ctx)
	}
}

// awaitTurn waits until OpenCode has dealt with all of a lower rank. While a reply
// is streamed slowly there is no rest to wait for, and the scenario means the others to run beside it.
func (r *Run) awaitTurn(ctx context.Context, p rank, opensSession bool) {
	r.lineup.join(p)
	defer r.changed.Notify()
	defer r.lineup.leave(p)
	if opensSession {
		r.tuisCatchUp(ctx)
	}
	first := func() bool { return r.lineup.isFirst(p) }
	for r.changed.Until(ctx, first) == nil {
		if r.catchUp(ctx, restLimit, lineupLooks, r.openTUIs(), r.Model.Trickling); first() {
			return
		}
	}
}
