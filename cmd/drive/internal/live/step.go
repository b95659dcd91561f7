package live

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"drive/engine/model"
	"drive/scenario"
)

// deed is one step that was tried, of those that have no others inside them. A pipeline counts as one.
type deed struct {
	step scenario.Step
	// node is the step as it would be written outside the one that it was in. shaped is as in an entry.
	node, shaped *yaml.Node
	began, done  time.Time
	// waits lead to the moment at which an "if" chose this step, if one did.
	waits  []*entry
	checks []func() error
	rules  []*model.Rule
	// reply is as in an entry.
	reply *model.Rule
	// asked is the number of requests before it.
	asked          int
	failed, midway bool
}

// entries are the steps that would do it again outside the one that it was in.
func (d *deed) entries() (entries []*entry) {
	for _, wait := range d.waits {
		entries = append(entries, wait.clone())
	}
	e := &entry{node: clone(d.node), shaped: d.shaped, began: d.began, done: d.done, midway: d.midway, checks: d.checks, rules: d.rules, reply: d.reply, answers: holds(d.step, answers)}
	e.dir, _ = filepath.Abs(filepath.Dir(d.step.Pos.File)) // That worked for the script.
	if d.failed {
		rename(e.node, "queue") // Only the wait for a reply's end has failed.
		e.shaped = nil
	}
	return append(entries, e)
}

// doStep does a step and writes it down. One that fails leaves no reply behind in the queue.
func (s *session) doStep(ctx context.Context, a action, response *Response) error {
	if s.Model.Trim() > 1 && holds(a.step, func(verb string) bool { return verb == "expectRequests" }) {
		return a.step.Pos.Problemf("this instance has had too many requests to remember them all, so they cannot be counted. Start a new one.")
	}
	if a.step.Verb == "screenshot" {
		s.journal.beforePicture()
	}
	e := &entry{node: s.bySession(a.node), dir: a.dir, began: time.Now(), answers: holds(a.step, answers), midway: escapes(a.node) && s.journal.now().moving}
	if renamed := clone(a.node); s.names.separate(renamed) {
		var err error
		if a, err = own(renamed); err != nil {
			return err
		}
	}
	pictures := len(response.Pictures)
	s.journal.beforeInput()
	deeds, err := s.doWatched(ctx, a.step, response)
	for _, d := range deeds {
		e.checks, e.rules = append(e.checks, d.checks...), append(e.rules, d.rules...)
		e.midway = e.midway || d.midway
	}
	if err != nil {
		s.Model.Withdraw(e.rules)
		s.salvage(deeds)
		if a.step.Verb == "reply" && (len(e.rules) > 0 || len(e.checks) == 0) && ctx.Err() == nil {
			err = fmt.Errorf("%w\nA prompt from an earlier send has already had the stock answer. Send \"queue\" before it, or \"reply\" together with it.\nA reply that was queued earlier also goes first.", err)
		}
		return err
	}
	if answers(a.step.Verb) {
		e.reply, e.shaped = deeds[0].reply, deeds[0].shaped
	} else if nests(a.step) && len(deeds) <= maxEntries {
		e.deeds = deeds
	}
	switch {
	case awaitsRest(a.step.Verb):
		s.journal.caughtUp(true) // What came while it waited had no need of it, and must not come after it next time.
		s.journal.add(e)
	case is(a.step.Verb, "reply", "release", "take"):
		if a.step.Verb == "take" {
			e.took = s.Taken[len(s.Taken)-1].ID
		}
		s.journal.add(e)
		s.journal.caughtUp(false)
	default:
		s.journal.add(e)
	}
	if len(response.Pictures) > pictures {
		response.Reading = response.Pictures[len(response.Pictures)-1]
	} else if value := s.Value(); value != nil {
		reading, _ := json.MarshalIndent(value, "", "  ")
		response.Reading = string(s.HideInJSON(reading))
	}
	return nil
}

// comesMidway is as in an entry, once a job has ended. Until then only an interruption needs to know.
func (s *session) comesMidway(verb string) bool {
	return !waits(verb) && !answers(verb) && s.journal.hasNotices() && !s.AtRest() && !s.StandsOpen()
}

// bySession writes the id of the newest session as the name that gives it on every run.
func (s *session) bySession(node *yaml.Node) *yaml.Node {
	client, err := s.API()
	if err != nil || !mentions(node, "ses_") {
		return node
	}
	id, _ := client.NewestSession(s.Context())
	if node = clone(node); id != "" {
		rewrite(node, nil, func(_ []string, text string) string { return strings.ReplaceAll(text, id, "${{ session }}") })
	}
	return node
}

// nests reports whether a step does others one after another.
func nests(step scenario.Step) bool { return len(step.Children()) > 0 && step.Verb != "pipeline" }

// doWatched does a step, and lists its deeds.
func (s *session) doWatched(ctx context.Context, step scenario.Step, response *Response) (deeds []*deed, err error) {
	deciding := false
	s.Around = func(step scenario.Step, do func() error) error {
		if nests(step) {
			deciding = deciding || step.Verb == "if"
			return do()
		}
		d, before := &deed{step: step, node: tidy(step.Standalone(s.Scope)), asked: s.Model.Asked(), midway: s.comesMidway(step.Verb)}, s.Model.Queued()
		if deciding {
			deciding, d.waits = false, s.journal.waitsSoFar()
		}
		if answers(step.Verb) && mentions(d.node, "${{") {
			d.shaped = tidy(step.Shaped(s.Scope))
		}
		d.began = time.Now()
		err := do()
		d.done = time.Now()
		d.checks, d.rules, d.failed = s.collect(response), s.queuedSince(before), err != nil
		if answers(step.Verb) {
			d.reply = s.Model.Newest()
		}
		if n := len(deeds); n > maxEntries { // No journal can hold them one by one.
			deeds[n-1].checks, deeds[n-1].rules = append(deeds[n-1].checks, d.checks...), append(deeds[n-1].rules, d.rules...)
		} else {
			deeds = append(deeds, d)
		}
		return err
	}
	defer func() { s.Around = nil }()
	err = s.Do(ctx, step)
	return deeds, err
}

// salvage writes down what was done of a step that failed, since the steps that follow may rest on it.
func (s *session) salvage(deeds []*deed) {
	for _, d := range deeds {
		given := d.step.Verb == "reply" && len(d.checks) > 0 && len(d.rules) == 0
		if d.failed && holds(d.step, func(verb string) bool { return verb == "agent" }) {
			s.journal.disown(d.asked)
			s.journal.noteGap(fmt.Sprintf("One %q failed, and was left out with the replies that it used. If the scenario needs what it did, add that.", d.step.Verb))
		}
		if d.failed && !given {
			continue
		}
		for _, e := range d.entries() {
			s.journal.add(e)
		}
	}
}

func (s *session) queuedSince(before []*model.Rule) []*model.Rule {
	return slices.DeleteFunc(s.Model.Queued(), func(rule *model.Rule) bool { return slices.Contains(before, rule) })
}

// doOwn does a step that drive wrote, at once: it adds no waits and changes nothing about stock answers.
func (s *session) doOwn(ctx context.Context, node *yaml.Node) error {
	a, err := own(node)
	if err != nil {
		return err
	}
	return bare(s.doStep(ctx, a, &Response{}))
}
