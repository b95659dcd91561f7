package report

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/term"

	"drive/engine/events"
)

// ConsoleOptions says where and how a Console prints.
type ConsoleOptions struct {
	// Results go to Stdout and progress to Stderr.
	Stdout, Stderr io.Writer
	// Total is how many results are to come.
	Total   int
	Verbose bool
	// Getenv reads NO_COLOR, TERM, GITHUB_ACTIONS and GITHUB_WORKSPACE.
	Getenv func(string) string
}

// Console is the Reporter for a terminal or a log. It is safe for concurrent use.
type Console struct {
	options        ConsoleOptions
	stdout, stderr stream
	github         bool

	// writing is held while anything is written, which may take long.
	writing sync.Mutex
	area    *liveArea // nil in a log

	// mu guards the rest, and is never held during a write.
	mu      sync.Mutex
	counts  Counts
	reruns  []rerun
	running []*activity
	trace   traceQueue

	wake, stop chan struct{}
	painter    sync.WaitGroup
}

// rerun is what the last summary keeps of a failed or flaky scenario.
type rerun struct {
	identity
	status  events.Status
	command string
}

// stream is an output, and whether it takes colour.
type stream struct {
	io.Writer
	color bool
}

// The parameters of SGR sequences.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "32"
	yellow = "33"
)

func (s stream) paint(style, text string) string {
	if !s.color {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// NewConsole starts a console, which runs until Close.
func NewConsole(options ConsoleOptions) *Console {
	terminal := func(w io.Writer) (*os.File, bool) {
		file, isFile := w.(*os.File)
		return file, isFile && options.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
	}
	open := func(w io.Writer) stream {
		_, isTerminal := terminal(w)
		return stream{w, isTerminal && options.Getenv("NO_COLOR") == ""}
	}
	c := &Console{
		options: options,
		stdout:  open(options.Stdout),
		stderr:  open(options.Stderr),
		github:  options.Getenv("GITHUB_ACTIONS") == "true",
		wake:    make(chan struct{}, 1),
		stop:    make(chan struct{}),
	}
	if file, isTerminal := terminal(options.Stderr); isTerminal && !c.github && !isPipe(options.Stdout) {
		c.area = &liveArea{file: file}
	}
	c.painter.Go(c.keepPainting)
	return c
}

// isPipe tells whether another program, such as tee, may write to the terminal at any time.
func isPipe(w io.Writer) bool {
	file, isFile := w.(*os.File)
	if !isFile {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeNamedPipe != 0
}

// Add prints a result.
func (c *Console) Add(r events.Result) error {
	c.mu.Lock()
	c.counts.add(r.Status)
	if r.Status == events.Failed || r.Status == events.Flaky {
		c.reruns = append(c.reruns, rerun{identify(r), r.Status, r.Rerun})
	}
	c.mu.Unlock()
	text := c.inert(c.stdout.result(r, c.options.Verbose))
	if c.github {
		text += annotations(r, c.options.Getenv("GITHUB_WORKSPACE"))
	}
	return c.print(text, true)
}

// Close removes the live area and prints the last summary.
func (c *Console) Close(summary Summary) error {
	close(c.stop)
	c.painter.Wait()
	c.mu.Lock()
	text := c.stdout.summary(summary, c.counts, c.reruns)
	c.mu.Unlock()
	return c.print(c.inert(text), false)
}

func (c *Console) inert(text string) string {
	if c.github {
		return defuse(text)
	}
	return text
}

// print writes the waiting trace, then results, then the live area if more is to come.
func (c *Console) print(results string, more bool) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.mu.Lock()
	trace := c.trace.take()
	var progress []string
	if c.area != nil && more {
		progress = c.progress()
	}
	c.mu.Unlock()

	if c.area != nil && (trace != "" || results != "") {
		c.area.show(nil)
	}
	if trace != "" {
		_, _ = io.WriteString(c.stderr, c.inert(trace)) // A run goes on without its progress.
	}
	var err error
	if results != "" {
		_, err = io.WriteString(c.stdout, results)
	}
	if c.area != nil {
		c.area.show(progress)
	}
	return err
}

// summary ends with a line that scripts may read. A flaky scenario and a known
// failure do not fail a run, but neither is counted as passed.
func (s stream) summary(summary Summary, counts Counts, reruns []rerun) string {
	var out strings.Builder
	slices.SortFunc(reruns, func(a, b rerun) int { return cmp.Or(cmp.Compare(a.status, b.status), a.compare(b.identity)) })
	for i, r := range slices.Compact(slices.Clone(reruns)) {
		if i == 0 {
			out.WriteString("\nTo run one again:\n")
		}
		fmt.Fprintf(&out, "%s %s\n      %s\n", s.label(r.status), oneLine(r.title()), Safe(cmp.Or(r.command, r.place())))
	}

	facts := counted(counts.total(), "scenario") + " in " + brief(summary.Duration)
	if summary.Shard != "" {
		facts += ", shard " + oneLine(summary.Shard)
	}
	if counts.Flaky > 0 {
		facts += ", " + s.paint(yellow, fmt.Sprintf("%d flaky", counts.Flaky))
	}
	if counts.KnownFailures > 0 {
		facts += ", " + counted(counts.KnownFailures, "known failure")
	}
	if counts.Interrupted > 0 {
		facts += ", " + s.paint(red, fmt.Sprintf("%d interrupted", counts.Interrupted))
	} else if summary.Interrupted {
		facts += ", " + s.paint(red, "interrupted")
	}

	last := fmt.Sprintf("%d passed, %d failed", counts.Passed, counts.Failed)
	if counts.Skipped > 0 {
		last += fmt.Sprintf(", %d skipped", counts.Skipped)
	}
	style := green
	if counts.Failed+counts.Interrupted > 0 || summary.Interrupted {
		style = red
	}
	fmt.Fprintf(&out, "\n%s\n%s\n", facts, s.paint(style, last))
	return out.String()
}
