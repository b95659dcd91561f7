package steps

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"drive/engine"
	"drive/engine/model"
	"drive/scenario"
)

// holdName is the kind of name that "hold" declares.
const holdName = "hold"

type when struct {
	Text       string         `opt:"text,short,nonempty" doc:"Text in what is new in the request: the user's messages and the tool results since the last answer."`
	Regex      *regexp.Regexp `opt:"regex" doc:"A pattern to find there."`
	Subagent   *bool          `opt:"subagent" doc:"Whether the request comes from a subagent."`
	Compaction bool           `opt:"compaction" doc:"The request asks for a summary of the conversation."`
}

func (w *when) condition() model.When {
	if w == nil {
		return model.When{}
	}
	return model.When(*w)
}

// answer is a reply and the requests that it is for.
type answer struct {
	Reply []part `opt:"reply,short,prose" doc:"Text, one part, or a list of parts. The word disconnect is a part."`
	When  *when  `opt:"when" doc:"Which requests the reply is for. Without it, any but a compaction."`
	partKeys
}

func (a answer) parts() []part {
	if len(a.kinds()) > 0 {
		return []part{{partKeys: a.partKeys}}
	}
	return a.Reply
}

func (a answer) Validate() error {
	switch inline := !a.empty(); {
	case inline && a.Reply != nil:
		return scenario.At("reply", errors.New(`the reply is given twice: under "reply" and beside it. Put every part in the list under "reply"`))
	case inline:
		return a.partKeys.Validate()
	case len(a.Reply) == 0:
		return errors.New(`this needs what the model should say, as in "queue: Hello"`)
	}
	return validateOrder(a.Reply)
}

func (a answer) Plan(s *engine.Survey) {
	for _, part := range a.parts() {
		if name := part.holdName(); name != "" {
			s.Declare(holdName, name)
		}
		if _, name := part.jobKeys(); name != "" {
			s.Declare(holdName, name)
		}
		if call := part.ToolCall; call != nil && call.ID != "" {
			s.Declare(engine.CallName, call.ID)
		}
	}
}

func (a answer) PlanKnown(s *engine.Survey) {
	for _, part := range a.parts() {
		if afterJobs, holdJob := part.jobKeys(); afterJobs > 0 {
			s.AddFor("afterJobs", engine.UsesV2)
		} else if holdJob != "" {
			s.AddFor("holdJob", engine.UsesV2)
		}
	}
}

// rule scripts the answer, and has the scenario fail if it ends at one of its holds.
func (a answer) rule(b *engine.Branch) *model.Rule {
	rule := &model.Rule{When: a.When.condition()}
	for _, part := range a.parts() {
		pos := part.Pos
		if pos.Line == 0 {
			pos = b.Pos()
		}
		scripted, hold := part.script(pos)
		rule.Parts = append(rule.Parts, scripted)
		if hold == nil {
			continue
		}
		b.AtEnd(func() error {
			if slices.Contains(b.Model.Held(), hold) {
				return pos.Problemf(`the reply still stands at this hold when the scenario ends. Add "release: %s", or interrupt it and add "waitForCancel: {hold: %[1]s}".`, hold.Name)
			}
			return nil
		})
	}
	return rule
}

type queueOptions struct {
	answer
	Times int `opt:"times" min:"1" max:"100000" default:"1" doc:"How many requests get this reply."`
}

func (o queueOptions) enqueue(b *engine.Branch) *model.Rule {
	rule := o.rule(b)
	b.Model.Queue(rule, o.Times)
	b.AtEnd(func() error {
		if left, _ := b.Model.Progress(rule); left > 0 {
			return errors.New(unasked(rule, o.Times-left, o.Times))
		}
		return nil
	})
	return rule
}

func unasked(rule *model.Rule, asked, times int) string {
	switch {
	case asked > 0:
		return fmt.Sprintf(`this reply was asked for only %d of %d times. Lower "times", or add the steps that ask for it.`, asked, times)
	case rule.When != model.When{}:
		return `this reply was never asked for: no request fitted its "when". Check the "when", or remove the reply.`
	}
	return `this reply was never asked for. Add the "submit" that asks for it, or remove it.`
}

var queue = engine.Define(engine.Spec{
	Name:    "queue",
	Summary: "Adds a reply for a coming request. A request takes the first queued reply that fits it, and a reply that is never asked for fails the scenario.",
	Example: "queue:\n  - reasoning: The user wants a file.\n  - toolCall: {name: write, input: {path: a.txt, content: hi}}",
}, func(_ context.Context, b *engine.Branch, o queueOptions) error {
	o.enqueue(b)
	return nil
})

var reply = engine.Define(engine.Spec{
	Name:    "reply",
	Summary: "Queues a reply, then waits until it has been sent, up to its first hold or wait for jobs.",
	Example: "reply: Here is the answer.",
}, func(ctx context.Context, b *engine.Branch, o queueOptions) error {
	rule := o.enqueue(b)
	return b.Await(ctx, func() error {
		switch left, sent := b.Model.Progress(rule); {
		case sent == o.Times:
			return nil
		case left > 0:
			return engine.NotYetf(`no request has asked for this reply. "reply" goes after the step that asks; before it, use "queue".`)
		}
		return engine.NotYetf("the reply is still being sent.")
	})
})

var serve = engine.Define(engine.Spec{
	Name:    "serve",
	Summary: "Answers every fitting request that no queued reply takes. The newest fitting rule wins.",
	Example: "serve: {when: {subagent: true}, reply: Nothing found.}",
}, func(_ context.Context, b *engine.Branch, o answer) error {
	b.Model.Serve(o.rule(b))
	return nil
})

type releaseOptions struct {
	Hold string `opt:"hold,short,required,nonempty" doc:"The name of the hold, holdJob or holdCommand."`
}

func (o releaseOptions) Plan(s *engine.Survey) { wantHold(s, o.Hold) }

func wantHold(s *engine.Survey, name string) {
	s.Want(holdName, name, `Add "hold: `+name+`" to a reply.`)
}

var release = engine.Define(engine.Spec{
	Name:    "release",
	Summary: "Waits until a reply has reached that hold, then lets it go on. For a holdJob or holdCommand, it first waits for an answer that is under way in the job's session, and then lets the job end.",
	Example: "release: halfway",
}, func(ctx context.Context, b *engine.Branch, o releaseOptions) error {
	var job *model.HeldJob
	err := b.Await(ctx, func() error {
		if b.Model.Release(o.Hold) {
			return nil
		}
		jobs := b.Model.HeldJobs()
		if i := slices.IndexFunc(jobs, func(job *model.HeldJob) bool { return job.Name == o.Hold }); i >= 0 {
			job = jobs[i]
			return nil
		}
		return engine.NotYetf("no reply stands at the hold %q.", o.Hold)
	})
	if job == nil {
		return err
	}
	return b.ReleaseJob(ctx, job)
})
