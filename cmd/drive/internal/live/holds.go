package live

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"gopkg.in/yaml.v3"

	"drive/engine/model"
)

// inputLag is the longest that a step which waits for its target is taken to go on once it has acted.
const inputLag = 500 * time.Millisecond

// holdPoint is where a job can be held: a call in the reply to a request or, if call is -1, the end of that reply.
// A typed command has no request, but the entry that sends it.
type holdPoint struct {
	request *model.Request
	call    int
	typed   *entry
}

func callAt(request *model.Request, index int) *holdPoint {
	return &holdPoint{request: request, call: index}
}

func endOf(request *model.Request) *holdPoint { return callAt(request, -1) }

func (h *holdPoint) compare(other *holdPoint) int {
	return cmp.Or(h.request.Number-other.request.Number, h.call-other.call)
}

// hold gives the name of the "holdJob" or "holdCommand" that it adds, or "" if there is one already or can be none.
func (o *outline) hold(at *holdPoint) string {
	name := "job1"
	for n := 2; slices.ContainsFunc(o.entries, func(e *entry) bool { return e.says(name) }); n++ {
		name = fmt.Sprint("job", n)
	}
	if at.typed != nil {
		o.insert(slices.Index(o.entries, at.typed), (&entry{node: step("holdCommand", word(name))}).at(at.typed.began))
	} else if at.call >= 0 {
		call := o.callOf(at.request, at.call)
		if call == nil || field(call, "holdJob") != nil {
			return ""
		}
		set(call, "holdJob", word(name))
	} else if e := o.alone(at.request); e == nil || slices.ContainsFunc(partsOf(e.node).Content, holdsJob) || !o.endWith(at.request, flow("holdJob", word(name))) {
		return ""
	}
	return name
}

func holdsJob(part *yaml.Node) bool { return field(part, "holdJob") != nil }

// release adds that step where the time end was, after a wait for so many requests. It gives the place from which
// a step can wait for what was held.
func (o *outline) release(name string, at *holdPoint, end time.Time, asked int) int {
	if next := o.stepAt(end); next != nil && verbOf(next.node) == "reply" && asked > 0 {
		o.alone(o.requests[asked-o.requests[0].Number]) // With "times", the replies so far must not wait behind the release.
	}
	place, passed := len(o.entries), 0
	if next := o.stepAt(end); next != nil {
		place = slices.Index(o.entries, next)
		verb, acted := verbOf(next.node), next.began
		late := is(verb, "click", "hover", "focus", "release", "progress", "succeed", "fail")
		if late && next.done.Sub(acted) > inputLag {
			acted = next.done.Add(-inputLag) // Until then it has only waited.
		}
		switch before := o.askedBefore(acted); {
		case acted.After(end) || waits(verb) || verb == "reply":
		case before < asked && !late && !runsTurns(next):
			place++ // An input that was under way has made the last requests.
		default:
			asked, passed = before, 1 // It may be what brought the end about.
		}
	}
	holder := at.typed
	if holder == nil {
		holder = o.answering(at.request)
	}
	if held := slices.Index(o.entries, holder); held >= place {
		place, passed = held+1, 0
	}
	for passed == 0 && place < len(o.entries) && !o.entries[place].done.After(end) {
		place++ // These are for an earlier end during the same step.
	}
	added := []*entry{(&entry{node: step("release", word(name))}).at(end)}
	if asked > 0 && !o.restsAfter(place, asked) {
		added = slices.Insert(added, 0, o.untilAsked(asked).at(end))
	}
	for _, e := range added {
		e.forJob = true
	}
	o.insert(place, added...)
	return place + len(added) + passed
}

// runsTurns reports whether a step begins whole turns and waits for them.
func runsTurns(e *entry) bool { return is(verbOf(e.node), "agent", "pipeline") }

// askedBefore is the number of the last request before a time.
func (o *outline) askedBefore(at time.Time) (last int) {
	for _, request := range o.requests {
		if request.Came.Before(at) {
			last = request.Number
		}
	}
	return last
}

// stepAt is the first that was not done at a time, or nil. It is unrolled from whatever it was in.
// A queued reply has no time of its own, since a stock answer goes before its prompt.
func (o *outline) stepAt(moment time.Time) *entry {
	for at := 0; at < len(o.entries); at++ {
		if e := o.entries[at]; e.deeds != nil && e.began.Before(moment) && e.done.After(moment) {
			o.unroll(at)
		}
		if e := o.entries[at]; e.done.After(moment) && !is(verbOf(e.node), "queue", "serve") {
			return e
		}
	}
	return nil
}

// restsAfter reports whether the steps before a place end with a wait for rest that covers so many requests.
func (o *outline) restsAfter(place, asked int) bool {
	for _, e := range slices.Backward(o.entries[:place]) {
		if verb := verbOf(e.node); !is(verb, "queue", "serve") {
			return awaitsRest(verb) && o.askedBefore(e.done) >= asked
		}
	}
	return false
}

// says reports whether the entry has the text as a whole name or value.
func (e *entry) says(text string) bool {
	says := func(n *yaml.Node) bool { return anyScalar(n, func(value string) bool { return value == text }) }
	return says(e.node) || slices.ContainsFunc(e.deeds, func(d *deed) bool { return says(d.node) })
}
