package opencode

import (
	"fmt"
	"testing"
)

func TestOfferingKeepsTheUsersExceptions(t *testing.T) {
	agent := Agent{Rules: []Rule{
		{"shell", "overridden *", "deny"}, {"*", "*", "ask"}, {"external_directory", "/lib/*", "allow"},
		{"read", "*.env", "ask"}, {"shell", "*", "deny"}, {"shell", "git *", "allow"}, {"docs_*", "*", "deny"},
	}}
	for tool, want := range map[string]string{
		"read":      "{read * allow} {read *.env ask}",
		"shell":     "{shell * deny} {shell git * allow}",
		"write":     "{edit * allow}",
		"docs_find": "{docs_find * allow}",
	} {
		want = "[{* * deny} {external_directory * ask} {external_directory /lib/* allow} " + want + "]"
		if got := fmt.Sprint(agent.Offering([]string{tool})); got != want {
			t.Errorf("%s:\n got %s\nwant %s", tool, got, want)
		}
	}
}
