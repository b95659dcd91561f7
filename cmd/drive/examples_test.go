package main

import (
	"testing"

	"drive/engine/events"
)

// TestExamples plays the scenarios that ship with drive on the real OpenCode of each line.
func TestExamples(t *testing.T) {
	const examples, leastPlayed = "../../scenarios", 10
	for _, line := range []struct{ name, variable, tags string }{{"OpenCode2", openCode2, ""}, {"OpenCode1", openCode1, "v1"}} {
		t.Run(line.name, func(t *testing.T) {
			run := driveTest(t, "-opencode", needOpenCode(t, line.variable), "-tags", line.tags, examples)
			if run.Code != 0 {
				t.Errorf("the exit code is %d:\n%s", run.Code, run.Output)
			}
			played := 0
			for _, result := range run.Results {
				if result.Status == events.Skipped && line.tags != "" {
					t.Errorf("%s is tagged %s, but was skipped: %s", result.File, line.tags, result.Reason)
				}
				if result.Status == events.Passed && result.Compatibility != nil {
					played++
				}
				for _, event := range result.Events {
					if event.Golden != nil && event.Golden.Status == events.Unused {
						t.Errorf("no step of %s names the golden %s", result.File, event.Golden.Path)
					}
				}
			}
			if played < leastPlayed {
				t.Errorf("%d scenarios passed on this OpenCode, want at least %d", played, leastPlayed)
			}
		})
	}
}
