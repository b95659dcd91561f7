package report

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"time"

	"drive/engine/events"
)

// testCase follows Maven Surefire's dialect, which has elements for retries.
type testCase struct {
	XMLName xml.Name  `xml:"testcase"`
	Name    string    `xml:"name,attr"`
	Class   string    `xml:"classname,attr"`
	File    string    `xml:"file,attr"`
	Time    string    `xml:"time,attr"`
	Failure *outcome  `xml:"failure"`
	Reruns  []attempt `xml:"rerunFailure"`
	Flakes  []attempt `xml:"flakyFailure"`
	Skipped *outcome  `xml:"skipped"`
	Error   *outcome  `xml:"error"`
	Output  string    `xml:"system-out,omitempty"`
}

type outcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

type attempt struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:"stackTrace"`
	Output  string `xml:"system-out,omitempty"`
}

type junitFile struct{ *spool }

// NewJUnit writes JUnit XML, with a suite for each scenario file.
func NewJUnit(path string) (Reporter, error) {
	s, err := newSpool(path)
	if err != nil {
		return nil, err
	}
	return junitFile{s}, nil
}

func (j junitFile) Add(r events.Result) error {
	content, err := xml.MarshalIndent(newTestCase(r), "    ", "  ")
	if err != nil {
		return err
	}
	return j.add(r, append(content, '\n'))
}

func newTestCase(r events.Result) testCase {
	c := testCase{Name: oneLine(identify(r).title()), Class: oneLine(r.File), File: oneLine(r.File), Time: seconds(milliseconds(r.Duration))}
	var attempts []attempt
	for _, earlier := range r.Earlier {
		attempts = append(attempts, attempt{firstSummary(earlier), string(events.Failed), Safe(failureText(earlier)), output(notes(earlier, true))})
	}
	lines, text := notes(r, true), Safe(failureText(r))
	switch r.Status {
	case events.Passed:
	case events.Flaky:
		c.Flakes, lines = attempts, slices.Insert(lines, 0, remark(r))
	case events.Skipped, events.KnownFailure:
		c.Skipped = &outcome{Message: oneLine(remark(r)), Text: text}
	case events.Interrupted:
		c.Error = &outcome{oneLine(remark(r)), string(events.Interrupted), text}
	default:
		if r.Rerun != "" {
			text += "\n\nTo run it again: " + Safe(r.Rerun)
		}
		c.Failure, c.Reruns = &outcome{firstSummary(r), string(events.Failed), text}, attempts
	}
	c.Output = output(lines)
	return c
}

func output(lines []string) string { return Safe(strings.Join(lines, "\n")) }

func firstSummary(r events.Result) string {
	if len(r.Failures) == 0 {
		return string(events.Failed)
	}
	return oneLine(r.Failures[0].Summary)
}

func (j junitFile) Close(summary Summary) error {
	if summary.Interrupted && j.counts.Interrupted == 0 {
		// Otherwise a run that was cut short would read as a pass.
		if err := j.Add(events.Result{Name: "the run", File: "drive", Status: events.Interrupted}); err != nil {
			return err
		}
	}
	return j.publish(func(out *bufio.Writer) error {
		fmt.Fprintf(out, "%s<testsuites name=\"drive\" %s timestamp=\"%s\">\n", xml.Header, totals(j.counts, summary.Duration), summary.Started.UTC().Format(time.RFC3339))
		for parts := j.sorted(); len(parts) > 0; {
			var (
				counts   Counts
				duration time.Duration
				n        int
			)
			for ; n < len(parts) && parts[n].file == parts[0].file; n++ {
				counts.add(parts[n].status)
				duration += parts[n].duration
			}
			fmt.Fprint(out, `  <testsuite name="`)
			xml.Escape(out, []byte(oneLine(parts[0].file)))
			fmt.Fprintf(out, "\" %s>\n", totals(counts, duration))
			if err := j.copyParts(out, parts[:n], ""); err != nil {
				return err
			}
			fmt.Fprint(out, "  </testsuite>\n")
			parts = parts[n:]
		}
		fmt.Fprint(out, "</testsuites>\n")
		return nil
	})
}

func totals(c Counts, duration time.Duration) string {
	return fmt.Sprintf(`tests="%d" failures="%d" errors="%d" skipped="%d" time="%s"`, c.total(), c.Failed, c.Interrupted, c.Skipped+c.KnownFailures, seconds(duration))
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
