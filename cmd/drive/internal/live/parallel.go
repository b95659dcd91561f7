package live

import (
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"drive/engine/model"
	"drive/engine/opencode"
)

const twinsNote = `Subagents ran tools side by side that gave the same, so the replies marked "in turn" go to whichever is done first.
If a check shows them swapped, have the tools give different words, and add those to each "when", as in {text: one, subagent: true}.`

// pinReplies gives replies a "when" if sessions asked side by side, since their tools may end in another order next time.
func (s *session) pinReplies(o *outline, d *Draft) {
	requests, background := o.requests, s.journal.usesBackground()
	for n, request := range requests {
		reply := s.Model.ReplyTo(request)
		if reply == nil || request.Kind != model.Turn || reply.When.Text != "" || reply.When.Regex != nil {
			continue
		}
		// A subagent in the background can outlast its parent's turn.
		near := requests
		if !background {
			near = sameTurn(requests, n)
		}
		rivals := slices.DeleteFunc(slices.Clone(near), func(r *model.Request) bool { return !r.Subagent || r.Session == request.Session })
		when, rivalled := flow("subagent", word(strconv.FormatBool(request.Subagent))), request.Subagent && len(rivals) > 0
		slow := s.followsSlowTool(requests, n)
		switch text := telling(request, rivals, !slow && !request.Prompted()); {
		case rivalled && text != "":
			when = flow("text", literal(text), "subagent", word("true"))
		case rivalled && slow:
			when.LineComment = "# in turn"
		case reply.When.Subagent != nil:
			continue
		case !rivalled && !(background && slices.ContainsFunc(requests[n:], func(r *model.Request) bool { return r.Subagent })):
			continue
		}
		e := o.answering(request)
		if e == nil || verbOf(e.node) != "queue" {
			continue
		}
		unlike := func(r *model.Request) bool {
			return s.Model.ReplyTo(r) == reply && (r.Subagent != request.Subagent || r.Kind != model.Turn)
		}
		if rivalled || slices.ContainsFunc(requests, unlike) {
			if e = o.alone(request); e == nil {
				continue
			}
		}
		if options := optionsOf(e.node); options.Kind == yaml.MappingNode {
			set(options, "when", when)
		} else {
			set(e.node, "queue", mapping("when", when, "reply", options))
		}
		if when.LineComment != "" {
			d.Notes = append(d.Notes, twinsNote)
		}
	}
}

// followsSlowTool reports whether requests[n] has the result of a real tool that takes its own time, such as a command.
// Other tools end in the order of their calls.
func (s *session) followsSlowTool(requests []*model.Request, n int) bool {
	before := previous(requests, n)
	if before < 0 {
		return false
	}
	reply := s.Model.ReplyTo(requests[before])
	return reply != nil && slices.ContainsFunc(reply.ToolCalls(), func(call model.ToolCall) bool {
		_, controlled := s.Tools.Tool(call.Name)
		return !controlled && !is(call.Name, "edit", "glob", "grep", "patch", "question", "read", "skill", "subagent", "todowrite", "write")
	})
}

// previous is the index of the request that the session of requests[n] made before it, or -1.
func previous(requests []*model.Request, n int) int {
	for i := n - 1; i >= 0; i-- {
		if requests[i].Session == requests[n].Session {
			return i
		}
	}
	return -1
}

// sameTurn is a request with the subagents' requests around it, up to their parent's on both sides.
func sameTurn(requests []*model.Request, n int) []*model.Request {
	start, end := n, n+1
	for start > 0 && requests[start-1].Subagent {
		start--
	}
	for end < len(requests) && requests[end].Subagent {
		end++
	}
	return requests[start:end]
}

// telling is the start of a line that is new in the request and in none of the others, or "".
// fixed is set if the numbers in it are the same on each run, as they are in a subagent's prompt, which the scenario wrote.
func telling(request *model.Request, others []*model.Request, fixed bool) string {
	var numbered string
	for line := range strings.Lines(request.News()) {
		text := gist(line)
		switch {
		case text == "" || slices.ContainsFunc(others, func(r *model.Request) bool { return strings.Contains(r.News(), text) }):
		case steady(text):
			return text
		case numbered == "" && (request.OpensSession() || fixed && opencode.RandomID(text) == "" && steady(digits.ReplaceAllString(text, ""))):
			numbered = text
		}
	}
	return numbered
}
