package engine

import (
	"errors"
	"fmt"
	"strings"

	"drive/engine/model"
)

// explained is an error that already shows the state of the run.
type explained struct{ error }

// Explain adds to an error what was waiting, and the screen.
func (b *Branch) Explain(err error) error {
	lines := []string{err.Error()}
	for _, request := range b.Model.Waiting() {
		lines = append(lines, b.unanswered(request))
	}
	for _, hold := range b.Model.Held() {
		lines = append(lines, fmt.Sprintf(`A reply stands at the hold %q. To let it go on, add "release: %s" before this step.`, hold.Name, hold.Name))
	}
	for _, call := range b.Tools.Open() {
		lines = append(lines, fmt.Sprintf(`A call of %s is waiting for "succeed" or "fail". Its input: %s`, call.Tool, b.Clip(call.InputJSON())))
	}
	lines = append(lines, b.explainJobs()...)
	if hosts := b.host.box.RefusedHosts(); len(hosts) > 0 {
		lines = append(lines, fmt.Sprintf(`These hosts were refused, since the scenario does not have "internet: true": %s`, strings.Join(hosts, ", ")))
	}
	if b.tui != nil {
		lines = append(lines, "The screen:", b.tui.picture())
	}
	return explained{errors.New(strings.Join(lines, "\n"))}
}

func (r *Run) unanswered(request *model.Request) string {
	who := "A request"
	if request.Subagent {
		who = "A subagent's request"
	}
	if r.Model.Looping(request) {
		return fmt.Sprintf(`%s goes unanswered, because a "serve" step has answered with a tool call again and again. Give that step a "when", and serve another reply for the tool's result, which is: %s`, who, r.Quote(request.News()))
	}
	return fmt.Sprintf(`%s is waiting for the model, and no reply fits it. Add a "queue" step for it, further up: OpenCode asks again after each tool call, subagent and retried error. It says: %s`, who, r.Quote(request.News()))
}

// scriptGap says what a session waits for that the scenario does not give it, or "".
func (r *Run) scriptGap(session string) string {
	for _, request := range r.Model.Waiting() {
		if request.Session == session || request.Subagent {
			return r.unanswered(request)
		}
	}
	for _, call := range r.Tools.Open() {
		if call.Session == session {
			return fmt.Sprintf(`Its call of %s has no result, and no other step runs while it waits. Give that tool a "result" or a "run".`, call.Tool)
		}
	}
	return ""
}
