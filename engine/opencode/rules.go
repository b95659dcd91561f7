package opencode

import (
	"path"
	"slices"
)

// Rule gives an action, which is a tool by its name in scenarios or "external_directory",
// an effect: allow, ask or deny. Action and Resource may have a *. The last rule that matches decides.
type Rule struct {
	Action   string `json:"action"`
	Resource string `json:"resource"`
	Effect   string `json:"effect"`
}

// Agent is one of OpenCode's agents, with all the rules that the user's settings give it.
type Agent struct {
	Name  string
	Rules []Rule
}

// Offering is the rules with which the agent is offered these tools and no others. It needs no
// permission for them, but its rules about single commands, files and folders stay in force.
func (a Agent) Offering(tools []string) []Rule {
	rules := append([]Rule{{"*", "*", "deny"}}, a.rulesFor(OutsideProject)...)
	for _, tool := range tools {
		own := a.rulesFor(Permission{Tool: tool}.Action())
		// A denial with exceptions is a list of all that is allowed.
		if own[0].Effect != "deny" || !slices.ContainsFunc(own, func(r Rule) bool { return r.Effect != "deny" }) {
			own[0].Effect = "allow"
		}
		rules = append(rules, own...)
	}
	return rules
}

// Confining is the rules with which the agent keeps its own for these tools, and has no other tool and no outside folder.
func (a Agent) Confining(tools []string) []Rule {
	rules := []Rule{{"*", "*", "deny"}}
	for _, tool := range tools {
		rules = append(rules, a.rulesFor(Permission{Tool: tool}.Action())...)
	}
	return rules
}

// rulesFor is the rule for all resources of an action, followed by its exceptions.
func (a Agent) rulesFor(action string) []Rule {
	rules := []Rule{{action, "*", "ask"}}
	for _, rule := range a.Rules {
		if matches, _ := path.Match(rule.Action, action); !matches {
			continue
		}
		if rule.Resource == "*" {
			rules = nil
		}
		rules = append(rules, Rule{action, rule.Resource, rule.Effect})
	}
	return rules
}
