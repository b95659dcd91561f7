package report

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"drive/engine/events"
)

var (
	messageEscaper  = strings.NewReplacer("%", "%25", "\n", "%0A")
	propertyEscaper = strings.NewReplacer("%", "%25", "\n", "%0A", ":", "%3A", ",", "%2C")
	commandStart    = regexp.MustCompile(`(?m)^([\t\pZ\pM\p{Cf}]*)::`)
)

// defuse keeps GitHub's runner from taking any line for a command. It looks for
// "::" after leading blanks, and for the older "##[" anywhere.
func defuse(text string) string {
	return strings.ReplaceAll(commandStart.ReplaceAllString(text, `$1\::`), "##[", `##\[`)
}

// annotations are the workflow commands that mark a result's failures in their
// files, which GitHub names from the workspace.
func annotations(r events.Result, workspace string) string {
	var out strings.Builder
	annotate := func(level, title string, failures []events.Failure) {
		for _, failure := range failures {
			fmt.Fprintf(&out, "::%s file=%s", level, propertyEscaper.Replace(Safe(within(workspace, failure.File))))
			if failure.Line > 0 {
				fmt.Fprintf(&out, ",line=%d,col=%d", failure.Line, max(failure.Column, 1))
			}
			fmt.Fprintf(&out, ",title=%s::%s\n", propertyEscaper.Replace(oneLine(title)), messageEscaper.Replace(Safe(failure.Text)))
		}
	}
	switch title := identify(r).title(); r.Status {
	case events.Failed:
		annotate("error", title, r.Failures)
	case events.Flaky:
		for _, attempt := range r.Earlier {
			annotate("warning", "Flaky: "+title, attempt.Failures)
		}
	}
	return strings.ReplaceAll(out.String(), "##[", `##\[`)
}

// within gives a file's path from a folder, or as it is if it lies elsewhere.
func within(folder, file string) string {
	absolute, err := filepath.Abs(file)
	if relative, inside := strings.CutPrefix(absolute, filepath.Clean(folder)+"/"); err == nil && inside {
		return relative
	}
	return file
}
