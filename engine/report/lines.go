package report

import (
	"fmt"
	"slices"
	"strings"

	"drive/engine/events"
)

const indent = "      "

// label is a status in five columns.
func (s stream) label(status events.Status) string {
	switch status {
	case events.Passed:
		return s.paint(green, "PASS ")
	case events.Flaky:
		return s.paint(yellow, "FLAKY")
	case events.KnownFailure:
		return s.paint(yellow, "KNOWN")
	case events.Skipped:
		return s.paint(faint, "SKIP ")
	case events.Interrupted:
		return s.paint(yellow, "STOP ")
	}
	return s.paint(red, "FAIL ")
}

// result is a scenario's line, and what belongs below it.
func (s stream) result(r events.Result, verbose bool) string {
	var out strings.Builder
	where := oneLine(identify(r).place())
	if r.Status != events.Skipped {
		where += ", " + brief(milliseconds(r.Duration))
	}
	fmt.Fprintf(&out, "%s %s %s\n", s.label(r.Status), oneLine(r.Name), s.paint(faint, "("+where+")"))
	if remark := remark(r); remark != "" {
		out.WriteString(indent + oneLine(remark) + "\n")
	}
	attempt := func(r events.Result) {
		failed := len(r.Failures) > 0 && (r.Status != events.KnownFailure || verbose)
		if failed {
			out.WriteString(Safe(failureText(r)) + "\n")
		}
		for _, note := range notes(r, failed || verbose) {
			out.WriteString(indent + oneLine(note) + "\n")
		}
		if failed {
			out.WriteString("\n")
		}
	}
	attempt(r)
	for i, earlier := range r.Earlier {
		fmt.Fprintf(&out, "%s%s\n", indent, s.paint(bold, fmt.Sprintf("attempt %d of %d failed:", i+1, len(r.Earlier)+1)))
		attempt(earlier)
	}
	return out.String()
}

// remark explains a status that is neither a pass nor a failure.
func remark(r events.Result) string {
	var words string
	switch r.Status {
	case events.Flaky:
		return fmt.Sprintf("flaky: it passed only on attempt %d", len(r.Earlier)+1)
	case events.KnownFailure:
		words = "known failure"
	case events.Skipped:
		words = "skipped"
	case events.Interrupted:
		words = "interrupted"
	default:
		return ""
	}
	if r.Reason != "" {
		words += ": " + r.Reason
	}
	return words
}

// notes lists what a run did to goldens, and what it left behind that no failure
// names. Logs, hosts and pictures that matched are clues, for one who seeks a cause.
func notes(r events.Result, clues bool) []string {
	var lines []string
	newPictures, named := false, failureText(r)
	for _, event := range r.Events {
		if event.Golden == nil {
			continue
		}
		newPictures = newPictures || slices.Contains([]events.GoldenStatus{events.Created, events.Updated, events.Saved}, event.Golden.Status)
		switch golden := event.Golden; golden.Status {
		case events.Created, events.Updated, events.Removed:
			lines = append(lines, fmt.Sprintf("golden %s: %s", golden.Status, golden.Path))
		case events.Unused:
			lines = append(lines, fmt.Sprintf("golden unused: %s (no step names it; -update removes it)", golden.Path))
		}
	}
	for _, artifact := range r.Artifacts {
		isClue := artifact.Kind == events.LogFile || artifact.Kind == events.Screenshot && !newPictures
		if (clues || !isClue) && !strings.Contains(named, artifact.Path) {
			lines = append(lines, fmt.Sprintf("%s: %s", artifact.Kind, artifact.Path))
		}
	}
	if clues && len(r.RefusedHosts) > 0 {
		lines = append(lines, "refused hosts: "+strings.Join(r.RefusedHosts, ", "))
	}
	return lines
}
