package live

import (
	"cmp"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"

	"drive/engine/model"
)

// outline is a copy of a journal's entries, in which the reply to one request can be changed without changing another's.
type outline struct {
	*tally
	model    *model.Model
	requests []*model.Request
	entries  []*entry
	// apart has the entry that answers a request, where that is no longer the one that did.
	apart map[*model.Request]*entry
	// missed is set once a reply could not be had alone.
	missed bool
}

// outline unrolls each entry that has left a reply in the queue, so that the reply can be left out.
func (j *journal) outline() *outline {
	o := &outline{tally: &j.tally, model: j.run.Model, requests: j.run.Model.Requests(), apart: map[*model.Request]*entry{}}
	queued := o.model.Queued()
	for _, e := range j.entries {
		o.entries = append(o.entries, e.clone())
		if e.deeds != nil && slices.ContainsFunc(e.rules, func(rule *model.Rule) bool { return slices.Contains(queued, rule) }) {
			o.unroll(len(o.entries) - 1)
		}
	}
	return o
}

func (o *outline) insert(at int, entries ...*entry) {
	o.entries = slices.Insert(o.entries, at, entries...)
}

// unroll puts the steps that were done inside an entry in its place.
func (o *outline) unroll(at int) {
	var flat []*entry
	for _, d := range o.entries[at].deeds {
		flat = append(flat, d.entries()...)
	}
	o.entries = slices.Replace(o.entries, at, at+1, flat...)
}

// answering is the step that answers a request, or nil. It is unrolled from whatever it was in, and shows all its parts.
func (o *outline) answering(r *model.Request) *entry {
	rule := o.model.ReplyTo(r)
	if e := o.apart[r]; e != nil || rule == nil {
		return e
	}
	for at := 0; at < len(o.entries); at++ {
		if slices.ContainsFunc(o.entries[at].deeds, func(d *deed) bool { return d.reply == rule }) {
			o.unroll(at)
		}
		if e := o.entries[at]; e.reply == rule {
			if e.shaped != nil {
				e.node, e.shaped = clone(e.shaped), nil
			}
			return e
		}
	}
	return nil
}

// alone is a "queue" or "reply" that answers this request and no other. It is nil if there can be none.
func (o *outline) alone(r *model.Request) (e *entry) {
	defer func() { o.missed = o.missed || e == nil }()
	e = o.answering(r)
	if e == nil || verbOf(e.node) != "serve" && field(optionsOf(e.node), "times") == nil {
		return e
	} else if o.requests[0].Number > 1 {
		return nil // Those that it has answered cannot be counted any more.
	}
	if verbOf(e.node) == "serve" {
		o.queueServed(r)
	}
	return o.split(r)
}

// split cuts a step with "times" into what comes before a request, that request, and the rest.
func (o *outline) split(r *model.Request) *entry {
	e := o.answering(r)
	times := field(optionsOf(e.node), "times")
	if times == nil {
		return e
	}
	all, err := strconv.Atoi(times.Value)
	if err != nil {
		return nil
	}
	used := slices.DeleteFunc(slices.Clone(o.requests), func(other *model.Request) bool {
		return o.model.ReplyTo(other) != o.model.ReplyTo(r) || o.answering(other) != e
	})
	// The last piece stays the entry itself, with its wait and what it has left in the queue.
	n := slices.Index(used, r)
	for _, piece := range [][]*model.Request{used[:n], used[n : n+1]} {
		if len(piece) > 0 && len(piece) < all {
			o.insert(slices.Index(o.entries, e), o.queueOf(e, piece, e))
			all -= len(piece)
		}
	}
	setTimes(e.node, all)
	for _, other := range used {
		if o.answering(other) == e {
			o.apart[other] = e
		}
	}
	e.reply = nil
	return o.apart[r]
}

// queueOf makes a "queue" with the reply of one entry for these requests, at the time of another entry.
func (o *outline) queueOf(source *entry, requests []*model.Request, at *entry) *entry {
	e := &entry{node: step("queue", clone(optionsOf(source.node))), dir: source.dir, began: at.began, done: at.began}
	setTimes(e.node, len(requests))
	for _, r := range requests {
		o.apart[r] = e
	}
	return e
}

// queueServed has a "queue" answer a request that "serve" did. It would take any earlier request that fits the same "when".
// So it goes behind the steps that queued replies for those, and the ones that were served since get a "queue" as well.
func (o *outline) queueServed(r *model.Request) {
	serve, when := o.answering(r), o.model.ReplyTo(r).When
	last, lastUse, served := serve, r, []*model.Request(nil)
	for _, other := range o.requests[:r.Number] {
		if !when.Fits(other) {
			continue
		}
		switch e := o.answering(other); {
		case e == nil:
		case verbOf(e.node) == "serve":
			served = append(served, other)
		case slices.Index(o.entries, e) >= slices.Index(o.entries, last):
			last, lastUse = e, other
		}
	}
	served = slices.DeleteFunc(served, func(other *model.Request) bool { return other != r && other.Came.Before(last.began) })
	var queues []*entry
	for len(served) > 0 {
		source, run := o.answering(served[0]), 1
		for run < len(served) && o.answering(served[run]) == source {
			run++
		}
		e := o.queueOf(source, served[:run], last)
		if source != serve {
			set(spelledOut(e.node), "when", field(optionsOf(serve.node), "when"))
		}
		queues, served = append(queues, e), served[run:]
	}
	switch at := slices.Index(o.entries, last); verbOf(last.node) {
	case "serve":
		o.insert(at, queues...)
	case "reply": // The next request would not wait for them.
		rename(last.node, "queue")
		o.insert(at+1, append(queues, o.untilAsked(lastUse.Number).at(last.done))...)
	default:
		o.insert(at+1, queues...)
	}
}

// spelledOut has the options of a step that scripts the model be a mapping, and gives that.
func spelledOut(step *yaml.Node) *yaml.Node {
	if options := optionsOf(step); options.Kind != yaml.MappingNode {
		set(step, verbOf(step), mapping("reply", options))
	}
	return optionsOf(step)
}

func setTimes(step *yaml.Node, times int) {
	if times > 1 {
		set(spelledOut(step), "times", number(times))
	} else {
		set(optionsOf(step), "times", nil)
	}
}

// callOf is the toolCall at an index in the reply to a request, as a mapping that stands for no other call. It may be nil.
func (o *outline) callOf(r *model.Request, index int) *yaml.Node {
	e := o.alone(r)
	if e == nil {
		return nil
	}
	calls := toolCalls(optionsOf(e.node))
	if len(calls) != o.model.ReplyTo(r).Calls() {
		return nil
	}
	if call := calls[index]; call.Kind == yaml.ScalarNode {
		*call = *flow("name", clone(call))
	}
	return calls[index]
}

// toolCalls lists those of a reply, in any of its forms.
func toolCalls(reply *yaml.Node) (calls []*yaml.Node) {
	if call := field(reply, "toolCall"); call != nil {
		return []*yaml.Node{call}
	}
	for _, inner := range reply.Content {
		calls = append(calls, toolCalls(inner)...)
	}
	return calls
}

// endWith adds a part to the reply to a request, as late as one can come, and reports whether it could.
func (o *outline) endWith(r *model.Request, part *yaml.Node) bool {
	e := o.alone(r)
	if e == nil {
		return false
	}
	parts, played := partsOf(e.node), o.model.ReplyTo(r).Parts
	at := len(parts.Content)
	switch played[len(played)-1].(type) {
	case model.Finish, model.Failure, model.Disconnect:
		at--
	}
	for at > 0 && field(parts.Content[at-1], "afterJobs") != nil {
		at-- // A release would wait for the reply to get past that.
	}
	parts.Content = slices.Insert(parts.Content, at, part)
	return true
}

// partsOf has the reply of a step without "times" be a list, and gives that.
func partsOf(step *yaml.Node) *yaml.Node {
	reply := optionsOf(step)
	if field(reply, "reply") == nil && cmp.Or(field(reply, "when"), field(reply, "timeout")) != nil {
		part := clone(reply)
		set(part, "when", nil)
		set(part, "timeout", nil)
		*reply = *mapping("when", field(reply, "when"), "reply", part, "timeout", field(reply, "timeout"))
	}
	if listed := field(reply, "reply"); listed != nil {
		reply = listed
	}
	if reply.Kind != yaml.SequenceNode {
		*reply = yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{clone(reply)}}
	}
	return reply
}
