package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"drive/engine"
	"drive/engine/model"
	"drive/engine/opencode"
	"drive/scenario"
)

// fits is for checks, where no "when" means every request.
func (w *when) fits(request *model.Request) bool { return w == nil || w.condition().Fits(request) }

type expectRequestOptions struct {
	Contains    []string `opt:"contains,short,nonempty" doc:"Text that its messages must contain."`
	NotContains []string `opt:"notContains,nonempty" doc:"Text that must be nowhere in it."`
	System      []string `opt:"system,nonempty" doc:"Text that its system prompt must contain."`
	Tools       []string `opt:"tools,nonempty" doc:"Tools that it must offer."`
	NoTools     []string `opt:"noTools,nonempty" doc:"Tools that it must not offer, or true for none at all."`
	When        *when    `opt:"when" doc:"Which request to take."`
}

func (o expectRequestOptions) Validate() error {
	if slices.Contains(o.NoTools, "false") {
		return errors.New(`"noTools: false" checks nothing. Name the tools that must be offered under "tools"`)
	}
	return nil
}

var expectRequest = engine.Define(engine.Spec{
	Name:    "expectRequest",
	Summary: "Checks what OpenCode really sent to the model. It waits for the oldest request that no step has checked yet. Title requests do not count.",
	Example: "expectRequest: {contains: Hello, tools: [read], notContains: SECRET}",
}, func(ctx context.Context, b *engine.Branch, o expectRequestOptions) error {
	return b.Await(ctx, func() error {
		requests := b.Model.Requests()
		for _, request := range requests {
			if o.When.fits(request) && b.Claim(request) {
				return o.check(b, request)
			}
		}
		return engine.NotYet(func() string {
			return "no request that fits has come, or an earlier step has checked it." + listRequests(b, requests)
		})
	})
})

func (o expectRequestOptions) check(b *engine.Branch, r *model.Request) error {
	for _, text := range o.Contains {
		if strings.Contains(r.Conversation(), text) {
			continue
		}
		advice := `This step takes the oldest request not checked yet. To choose another, add "when".`
		if strings.Contains(r.System, text) {
			advice = `Its system prompt does: to check that, use "system".`
		}
		return fmt.Errorf("the messages of request %d do not contain %s.\nWhat is new in it: %s\n%s", r.Number, b.Quote(text), b.Quote(r.News()), advice)
	}
	for _, text := range o.System {
		if !strings.Contains(r.System, text) {
			return fmt.Errorf("the system prompt of request %d does not contain %s.\nIt is: %s\nTo read all of it, run with -html report.html.", r.Number, b.Quote(text), b.Quote(r.System))
		}
	}
	offered := "It offers: " + cmp.Or(strings.Join(r.Tools, ", "), "no tools")
	for _, tool := range o.Tools {
		if !slices.Contains(r.Tools, engine.ToolName(tool)) {
			return fmt.Errorf("request %d does not offer the tool %q.\n%s", r.Number, tool, offered)
		}
	}
	for _, tool := range o.NoTools {
		if tool == "true" && len(r.Tools) > 0 {
			return fmt.Errorf("request %d offers tools, and should offer none.\n%s", r.Number, offered)
		}
		if slices.Contains(r.Tools, engine.ToolName(tool)) {
			return fmt.Errorf("request %d offers the tool %q, and should not.\n%s", r.Number, tool, offered)
		}
		if hint := misspelt(tool, r.Tools); hint != "" {
			return fmt.Errorf("there is no tool called %q, so no request could offer it.%s\n%s", tool, hint, offered)
		}
	}
	return checkLacks(b, r, o.NotContains)
}

// misspelt suggests the offered built-in tool that an unknown name was meant for, or gives "".
// Any other name may be that of a plugin's tool.
func misspelt(name string, offered []string) string {
	builtins := opencode.AllBuiltins()
	if slices.Contains(builtins, engine.ToolName(name)) {
		return ""
	}
	return scenario.Suggest(name, slices.DeleteFunc(slices.Clone(offered), func(tool string) bool {
		return !slices.Contains(builtins, tool) || levenshtein.ComputeDistance(strings.ToLower(name), tool) > 1
	}))
}

func checkLacks(b *engine.Branch, r *model.Request, texts []string) error {
	whole := r.System + "\n" + r.Conversation()
	for _, text := range texts {
		if at := strings.Index(whole, text); at >= 0 {
			return fmt.Errorf("request %d contains %s, and should not.\nIt is in this line: %s", r.Number, b.Quote(text), b.Quote(lineAround(whole, at)))
		}
	}
	return nil
}

func lineAround(text string, at int) string {
	rest, _, _ := strings.Cut(text[strings.LastIndexByte(text[:at], '\n')+1:], "\n")
	return rest
}

func listRequests(b *engine.Branch, requests []*model.Request) string {
	const most = 8
	if len(requests) == 0 {
		return "\nThe model has had no request at all."
	}
	var list strings.Builder
	list.WriteString("\nWhat was new in the latest requests:")
	for _, request := range requests[max(0, len(requests)-most):] {
		fmt.Fprintf(&list, "\n  %d. %s", request.Number, b.Quote(request.News()))
	}
	return list.String()
}

type expectRequestsOptions struct {
	Count       *count   `opt:"count,short" doc:"How many there are. Without it, at least one."`
	NotContains []string `opt:"notContains,nonempty" doc:"Text that must be in none of them."`
	When        *when    `opt:"when" doc:"Which requests count."`
}

func (o expectRequestsOptions) check(b *engine.Branch) error {
	all, want, n := b.Model.Requests(), cmp.Or(o.Count, &count{Min: new(1)}), 0
	for _, request := range all {
		if !o.When.fits(request) {
			continue
		}
		if err := checkLacks(b, request, o.NotContains); err != nil {
			return err
		}
		n++
	}
	wrong := engine.NotYet(func() string {
		return fmt.Sprintf("the number of such requests is %d, and should be %s.%s", n, want, listRequests(b, all))
	})
	switch {
	case want.tooFew(n):
		return wrong
	case want.tooMany(n):
		return errors.New(wrong())
	}
	return nil
}

var expectRequests = engine.Define(engine.Spec{
	Name:    "expectRequests",
	Summary: "Checks all the requests to the model, now and again when the scenario ends. Title requests do not count.",
	Example: "expectRequests: {count: 2, notContains: SECRET}",
}, func(ctx context.Context, b *engine.Branch, o expectRequestsOptions) error {
	b.AtEnd(func() error {
		if err := o.check(b); err != nil {
			return fmt.Errorf("at the end of the scenario, %w", err)
		}
		return nil
	})
	return b.Await(ctx, func() error { return o.check(b) })
})
