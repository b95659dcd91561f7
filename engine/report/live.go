package report

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"drive/engine/events"
)

const repaintEvery = 100 * time.Millisecond

// activity is a scenario that is running.
type activity struct {
	identity
	began time.Time
	// open are the steps that have begun and not ended, oldest first.
	open []events.Step
}

// Begin shows that the scenario which r identifies is running, until end is
// called. observe takes its events as they happen, and never waits for output.
func (c *Console) Begin(r events.Result) (observe func(events.Event), end func()) {
	a := &activity{identity: identify(r), began: time.Now()}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running = append(c.running, a)
	return func(event events.Event) { c.observe(a, event) }, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.running = slices.DeleteFunc(c.running, func(other *activity) bool { return other == a })
	}
}

func (c *Console) observe(a *activity, event events.Event) {
	var line string
	if c.options.Verbose {
		line = traceLine(event)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if event.Begin != nil {
		a.open = append(a.open, *event.Begin)
	} else if event.End != nil {
		a.open = slices.DeleteFunc(a.open, func(step events.Step) bool { return step.Number == event.End.Number })
	}
	if line != "" {
		c.trace.add(c.stderr.paint(faint, fmt.Sprintf("[%s %.2fs]", oneLine(a.title()), milliseconds(event.At).Seconds())) + " " + line)
		select {
		case c.wake <- struct{}{}:
		default:
		}
	}
}

// keepPainting writes progress, so that no scenario waits for a slow terminal.
func (c *Console) keepPainting() {
	var ticks <-chan time.Time
	if c.area != nil {
		ticks = time.Tick(repaintEvery)
	}
	for {
		select {
		case <-c.stop:
			return
		case <-c.wake:
		case <-ticks:
		}
		_ = c.print("", true) // Only results can fail to be written.
	}
}

// progress is the lines of the live area.
func (c *Console) progress() []string {
	counts := fmt.Sprintf("%d of %d done", c.counts.total(), c.options.Total)
	if c.counts.Failed > 0 {
		counts += ", " + c.stderr.paint(red, fmt.Sprintf("%d failed", c.counts.Failed))
	}
	if c.counts.Flaky > 0 {
		counts += ", " + c.stderr.paint(yellow, fmt.Sprintf("%d flaky", c.counts.Flaky))
	}
	lines := []string{fmt.Sprintf("%s, %d running", counts, len(c.running))}
	for _, a := range c.running {
		line := fmt.Sprintf("%4ds %s", int(time.Since(a.began).Seconds()), oneLine(a.title()))
		if len(a.open) > 0 {
			line += c.stderr.paint(faint, " > "+oneLine(a.open[len(a.open)-1].Text))
		}
		lines = append(lines, line)
	}
	return lines
}

// liveArea is the lines below a terminal's results. The cursor rests at its top
// left, so erasing it needs no count of rows, which a resize or an echoed key
// would spoil.
type liveArea struct {
	file  *os.File
	shown []string
}

// show replaces the area with as much of the lines as fits.
func (a *liveArea) show(lines []string) {
	cols, rows, _ := term.GetSize(int(a.file.Fd()))
	lines = lines[:max(0, min(len(lines), rows-1))]
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, cols-1, "…")
	}
	if slices.Equal(lines, a.shown) {
		return
	}
	a.shown = lines
	text := "\r" + ansi.EraseScreenBelow
	if len(lines) > 0 {
		// Without wrapping, a terminal that measures a character differently still uses one row.
		text += ansi.ResetModeAutoWrap + strings.Join(lines, "\n") + "\n" + ansi.SetModeAutoWrap + ansi.CursorUp(len(lines))
	}
	_, _ = a.file.WriteString(text) // A run goes on without its progress.
}
