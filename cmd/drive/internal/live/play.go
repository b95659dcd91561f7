package live

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"gopkg.in/yaml.v3"

	"drive/engine"
	"drive/scenario"
	"drive/steps"
)

const (
	// stepFile and its number stand for a file's name in the position of a step that was sent.
	stepFile = "step "
	// stillLimit and stockLimit bound the waits that nobody asked for. They fail nothing.
	stillLimit, stockLimit = time.Second, 5 * time.Second
)

// action is a step with its YAML, whose paths start from dir, or a command.
type action struct {
	step     scenario.Step
	node     *yaml.Node
	dir      string
	scripted bool
	// command, if set, does more than its step or has none.
	command *command
}

func is(verb string, verbs ...string) bool { return slices.Contains(verbs, verb) }

func asks(verb string) bool { return is(verb, "submit", "press") }

func answers(verb string) bool { return is(verb, "queue", "reply", "serve") }

func waits(verb string) bool {
	return is(verb, "waitFor", "waitForGone", "waitForIdle", "waitForExit", "waitForCancel", "waitForJobs", "screenshot", "report", "take", "mark", "sleep", "holdCommand",
		"expectAbsent", "expectFile", "expectRequest", "expectRequests", "expectMessages", "expectTool")
}

func setsGoing(verb string) bool { return !waits(verb) && verb != "queue" }

func awaitsRest(verb string) bool { return is(verb, "waitForIdle", "screenshot", "report") }

// holds reports whether the step, or one inside it, passes the test.
func holds(step scenario.Step, test func(verb string) bool) bool {
	return test(step.Verb) || slices.ContainsFunc(step.Children(), func(inner scenario.Step) bool { return holds(inner, test) })
}

// replyAhead reports whether a "reply" comes before the next prompt, and so is meant for the last one.
func replyAhead(actions []action) bool {
	next := slices.IndexFunc(actions, func(a action) bool { return asks(a.step.Verb) || a.step.Verb == "reply" })
	return next >= 0 && actions[next].step.Verb == "reply"
}

// read checks all of a request's actions, so that a slip in the last does not leave the first done.
func (s *session) read(request Request) (actions []action, err error) {
	for n, sent := range request.Actions {
		a := action{dir: request.Dir}
		if sent.Command != "" {
			a, err = readCommand(sent)
		} else if a.step, err = steps.Language().ParseStep(filepath.Join(a.dir, fmt.Sprint(stepFile, n+1)), sent.Step); err == nil {
			if a.node = parse([]byte(sent.Step)); a.node.Kind == yaml.SequenceNode {
				a.node = a.node.Content[0]
			}
			err = s.plan.Admit(a.step, s.install)
		}
		if err != nil {
			return nil, err
		}
		actions = append(actions, a)
	}
	return actions, nil
}

// own makes the action of a step that drive wrote. Its error has no position.
func own(node *yaml.Node) (action, error) {
	step, err := steps.Language().ParseStep("", string(encode(node)))
	return action{step: step, node: node}, bare(err)
}

func bare(err error) error {
	if problem, is := errors.AsType[*scenario.Problem](err); is {
		return errors.New(problem.Message)
	}
	return err
}

func (s *session) playOwn(ctx context.Context, node *yaml.Node, response *Response) error {
	a, err := own(node)
	if err != nil {
		return err
	}
	return s.play(ctx, []action{a}, response)
}

// play does actions until one fails. They follow one another as in a scenario, and the model gives
// no stock answer that one of them is there to give. A script gets none at all.
func (s *session) play(ctx context.Context, actions []action, response *Response) error {
	defer s.journal.allowStock(true)
	// Any time may have passed since the last request, and the journal must say what that was enough for.
	paused := true
	for n, a := range actions {
		verb, spoken := a.step.Verb, a.scripted || replyAhead(actions[n+1:])
		if s.stockDue && (n == 0 || asks(verb) && !spoken) {
			s.catchUp(ctx)
			paused = true
		}
		if n == 0 {
			s.journal.resumed()
		}
		if paused && !a.scripted && verb != "" && !waits(verb) {
			paused = false
			s.resume(ctx, a)
		}
		if !a.scripted && !slices.ContainsFunc(actions[:n], stirs) {
			a.node = s.unhurried(a)
		}
		s.journal.allowStock(!spoken && !asks(verb) && !holds(a.step, answers))
		due := asks(verb) && !spoken && len(s.Model.Queued()) == 0 && !s.Model.Serves() && s.AtRest()
		response.Reading = ""
		do := s.doStep
		if a.command != nil {
			do = s.doCommand
		}
		if err := do(ctx, a, response); err != nil {
			return ran(err)
		}
		s.stockDue = due || s.stockDue && !holds(a.step, answers)
	}
	return nil
}

func stirs(a action) bool { return setsGoing(a.step.Verb) }

// unhurried is an action's YAML without a short "timeout", for when the pause before it has given it a head start.
func (s *session) unhurried(a action) *yaml.Node {
	if a.command != nil || len(a.step.Children()) > 0 {
		return a.node
	}
	if _, limit, err := a.step.Resolve(s.Scope); err != nil || limit == 0 || limit >= s.Header.Timeout {
		return a.node
	}
	node := clone(a.node)
	options := field(node, a.step.Verb)
	set(node, "timeout", nil)
	if set(options, "timeout", nil); options.Tag == "!!null" || options.Kind == yaml.MappingNode && len(options.Content) == 0 {
		return step(a.step.Verb, nil)
	}
	return node
}

// resume is for the first input after a pause. A command writes down its own waits.
func (s *session) resume(ctx context.Context, a action) {
	if !s.journal.unsettled() {
		return
	}
	// An input between two replies that follow each other at once would land elsewhere on each run.
	var still bool
	for asked, start := -1, time.Now(); asked < s.Model.Asked() && time.Since(start) < stockLimit; {
		asked = s.Model.Asked()
		s.LetSubagentsRun(ctx)
		still = s.TrySettle(ctx, engine.Still, stillLimit)
	}
	if a.command == nil {
		if m := s.lastMoment(); still || !m.atRest { // No step can wait for a screen that always moves.
			s.journal.pause(m)
		}
	}
}

// catchUp gives OpenCode a moment to show what came of the last input.
func (s *session) catchUp(ctx context.Context) {
	if s.stockDue {
		s.stockDue = false
		s.journal.allowStock(true)
		s.TrySettle(ctx, engine.Idle, stockLimit)
		return
	}
	s.TrySettle(ctx, engine.Still, stillLimit)
}
