package main

import (
	"strings"
	"testing"

	"drive/engine/events"
)

// TestExamples plays the scenarios that ship with drive on the real OpenCode of each line.
func TestExamples(t *testing.T) {
	const examples, leastPlayed = "../../scenarios", 10
	for _, line := range []struct{ major, variable, tags string }{{"2", openCode2, ""}, {"1", openCode1, "v1"}} {
		t.Run("OpenCode"+line.major, func(t *testing.T) {
			run := driveTest(t, "-opencode", needOpenCode(t, line.variable), "-tags", line.tags, examples)
			if run.Code != 0 {
				t.Errorf("the exit code is %d:\n%s", run.Code, run.Output)
			}
			played, negotiated := 0, false
			for _, result := range run.Results {
				if result.Status == events.Skipped && line.tags != "" {
					t.Errorf("%s is tagged %s, but was skipped: %s", result.File, line.tags, result.Reason)
				}
				if ran := result.Compatibility; result.Status == events.Passed && ran != nil {
					played++
					if !strings.HasPrefix(ran.Version, line.major+".") {
						t.Errorf("%s is said to have run on OpenCode %q", result.File, ran.Version)
					}
					negotiated = negotiated || ran.Semantics
				}
				for _, event := range result.Events {
					if event.Golden != nil && event.Golden.Status == events.Unused {
						t.Errorf("no step of %s names the golden %s", result.File, event.Golden.Path)
					}
				}
			}
			if negotiated != (line.major == "2") {
				t.Errorf("whether the results name a semantic socket is %t", negotiated)
			}
			if played < leastPlayed {
				t.Errorf("%d scenarios passed on this OpenCode, want at least %d", played, leastPlayed)
			}
		})
	}
}
