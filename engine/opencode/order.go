package opencode

import (
	"bytes"
	"context"
	"net/http"
	"regexp"
	"time"
)

// OpenCode 2's TUI opens a new session, and asks the server about it, without waiting for the request that
// creates it. If such a question is answered first, the TUI says "Session not found" and goes back home.

var sessionQuestionV2 = regexp.MustCompile(`\AGET /api/session/(ses_\w+)`)

// creationPoll is how often a server is asked whether it has made a session.
const creationPoll = 10 * time.Millisecond

func (apiV1) EarlySession([]byte) string { return "" }

func (apiV2) EarlySession(request []byte) string {
	if match := sessionQuestionV2.FindSubmatch(request); match != nil {
		return string(match[1])
	}
	return ""
}

// AwaitSession waits for as long as the server answers that it has no such session. id is an EarlySession.
func (c *Client) AwaitSession(ctx context.Context, id string) {
	_ = c.getWhile(ctx, http.StatusNotFound, creationPoll, sessionV2(id), nil)
}

// OpenCode 2's command palette starts with the commands that were registered last. The answer about forms has the
// prompt box register its commands anew, and the one about models does that for the app's. It is usually the later one.

func (apiV1) GoesLast([]byte) bool { return false }

func (apiV2) GoesLast(request []byte) bool {
	return bytes.HasPrefix(request, []byte("GET /api/model?"))
}
