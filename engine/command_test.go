package engine

import (
	"context"
	"strings"
	"testing"
	"time"

	"drive/engine/tools"
)

func TestToolCommands(t *testing.T) {
	host, err := newHost()
	if err != nil {
		t.Fatal(err)
	}
	defer host.close()
	run := &Run{host: host, workflow: &Workflow{Dir: t.TempDir()}}
	counting := tools.Tool{Name: "count", OutputSchema: map[string]any{"required": []any{"n"}}}
	for command, want := range map[string]string{
		"cat":                      `succeeded {"n":"$(x) <'>"}`,
		"echo {}":                  "failed The command of count failed: what it printed does not fit the schema: missing properties: 'n'",
		"echo {} {}":               "failed The command of count failed: what it printed is not JSON",
		"yes":                      "failed The command of count failed: it printed more than 4 MB",
		"sleep 600 >&- 2>&- & cat": "succeeded",
	} {
		update := run.answerByCommand(counting, command)(t.Context(), &tools.Call{Input: map[string]any{"n": "$(x) <'>"}})
		if got := string(update.Status) + " " + update.Output; !strings.HasPrefix(got, want) || update.Status == tools.Succeeded && update.Structured == nil {
			t.Errorf("%s: got %.200s, want %s", command, got, want)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if update := run.answerByCommand(counting, "sleep 600 | cat")(ctx, &tools.Call{}); update.Status != tools.Cancelled {
		t.Errorf("an interrupted command gave %+v", update)
	}
}
