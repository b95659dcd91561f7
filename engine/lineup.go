package engine

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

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
	// starting, if set, is the number of requests when a subagent was let start that has not been seen to ask yet.
	starting atomic.Pointer[int]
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

// LetSubagentsRun comes before a step. The last one may have waited for one subagent, while the others were on their way.
// It waits until they have all got as far as they can at once.
func (r *Run) LetSubagentsRun(ctx context.Context) {
	if !r.lineup.isStirred() {
		return
	}
	ctx, cancel := r.limit(ctx, restLimit)
	defer cancel()
	for ; r.lineup.isStirred() && !r.Model.Trickling() && ctx.Err() == nil; r.lineup.calm() {
		r.subagentsRest(ctx, stillLooks)
	}
}

// subagentsRest waits until OpenCode has nothing left to do. Its server can seem so for a moment while it
// starts a subagent, so the last one that was let start must also have asked the model, unless it needs permission first.
func (r *Run) subagentsRest(ctx context.Context, looks int) {
	r.catchUp(ctx, restLimit, looks, r.openTUIs(), r.Model.Trickling)
	before := r.lineup.starting.Load()
	if before == nil {
		return
	}
	asked := func() bool {
		return slices.ContainsFunc(r.Model.Requests(), func(request *model.Request) bool {
			return request.Number > *before && request.Subagent && request.Prompted()
		})
	}
	if !asked() {
		limited, cancel := r.limit(ctx, restLimit) // Its call may have failed.
		defer cancel()
		_ = awaitQuiet(limited, 1, pollInterval, func() bool { return !r.AtRest() }, asked)
		r.catchUp(ctx, restLimit, looks, r.openTUIs(), r.Model.Trickling)
	}
	if ctx.Err() == nil {
		r.lineup.starting.CompareAndSwap(before, nil)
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
		if r.subagentsRest(ctx, lineupLooks); !first() {
			continue
		}
		if _, controlled := r.Tools.Tool("subagent"); !p.reply && !controlled {
			r.lineup.starting.Store(new(r.Model.Asked()))
		}
		return
	}
}
