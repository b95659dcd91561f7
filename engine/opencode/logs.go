package opencode

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/go-logfmt/logfmt"
)

// effectCause is the wrapping in which OpenCode logs an error.
var effectCause = regexp.MustCompile(`(?s)^Cause\(\[(?:Die|Fail)\((.*)\)\]\)$`)

// LoggedProblems finds, in the log of a server or a TUI, what it could not load.
// Each problem is worded to follow "OpenCode could not load".
func LoggedProblems(log fmt.Stringer) []string {
	var problems []string
	for line := range strings.Lines(log.String()) {
		if !strings.Contains(line, " level=WARN ") && !strings.Contains(line, " level=ERROR ") {
			continue
		}
		entry, decoder := map[string]string{}, logfmt.NewDecoder(strings.NewReader(line))
		for decoder.ScanRecord() {
			for decoder.ScanKeyval() {
				entry[string(decoder.Key())] = string(decoder.Value())
			}
		}
		if problem := loadProblem(entry); problem != "" {
			problems = append(problems, problem)
		}
	}
	return problems
}

// logPluginFailure writes an entry that LoggedProblems finds, on a line of its own.
func logPluginFailure(log io.Writer, plugin, reason string) {
	fmt.Fprintf(log, "\nsource=event level=ERROR message=\"failed to load plugin\" path=%q error=%q\n", plugin, reason)
}

func loadProblem(entry map[string]string) string {
	reason := effectCause.ReplaceAllString(cmp.Or(entry["cause"], entry["error"], entry["reason"]), "$1")
	switch entry["message"] {
	case "failed to load plugin", "plugin operation failed", "failed to load tui plugin":
		return fmt.Sprintf("the plugin %s: %s", cmp.Or(entry["target"], entry["path"], entry["plugin.id"], entry["plugin"]), reason)
	case "skipping invalid tui config":
		return "the TUI's settings: " + reason
	case "configuration normalization diagnostic":
		// Other kinds tell of an older spelling that it did understand.
		if entry["kind"] == "invalid" {
			return fmt.Sprintf("the setting %s (%s). Check its value.", strings.TrimPrefix(entry["path"], "$."), entry["action"])
		}
	}
	return ""
}
