// Package report turns results into console output and JUnit, JSON and HTML files.
package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"drive/engine/events"
)

// Reporter is one form of output.
type Reporter interface {
	// Add is called once for each finished scenario, in any order, never concurrently.
	Add(events.Result) error
	// Close completes the output.
	Close(Summary) error
}

// Summary is what is known of a run as a whole.
type Summary struct {
	// Drive is drive's version.
	Drive    string
	Started  time.Time
	Duration time.Duration
	// Shard is such as "1/4", or empty for a whole suite.
	Shard       string
	Interrupted bool
}

// Counts is how many scenarios ended in each way.
type Counts struct {
	Passed        int `json:"passed"`
	Failed        int `json:"failed"`
	Flaky         int `json:"flaky"`
	KnownFailures int `json:"knownFailures"`
	Skipped       int `json:"skipped"`
	Interrupted   int `json:"interrupted"`
}

// add counts a status that it does not know as a failure, so that none passes unseen.
func (c *Counts) add(status events.Status) {
	switch status {
	case events.Passed:
		c.Passed++
	case events.Flaky:
		c.Flaky++
	case events.KnownFailure:
		c.KnownFailures++
	case events.Skipped:
		c.Skipped++
	case events.Interrupted:
		c.Interrupted++
	default:
		c.Failed++
	}
}

func (c Counts) total() int {
	return c.Passed + c.Failed + c.Flaky + c.KnownFailures + c.Skipped + c.Interrupted
}

// identity tells a scenario from the others.
type identity struct{ name, file, variant string }

func identify(r events.Result) identity { return identity{r.Name, r.File, r.Variant} }

func (id identity) compare(other identity) int {
	return cmp.Or(cmp.Compare(id.file, other.file), cmp.Compare(id.variant, other.variant), cmp.Compare(id.name, other.name))
}

// title is the name and the variant.
func (id identity) title() string {
	if id.variant == "" {
		return id.name
	}
	return id.name + " [" + id.variant + "]"
}

// place is the file and the variant.
func (id identity) place() string { return identity{name: id.file, variant: id.variant}.title() }

func milliseconds(n int64) time.Duration { return time.Duration(n) * time.Millisecond }

// brief words a duration with the precision that a person wants.
func brief(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}

// counted is such as "1 scenario" or "2 scenarios".
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// failureText is every failure's whole message.
func failureText(r events.Result) string {
	var texts []string
	for _, failure := range r.Failures {
		texts = append(texts, strings.TrimRight(cmp.Or(failure.Text, failure.Summary), "\n"))
	}
	return strings.Join(texts, "\n\n")
}
