package worker

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"drive/engine/proc"
	"drive/engine/report"
	"drive/engine/sandbox"
)

const (
	maxLine = 1 << 20
	// maxLogged is how much of a line goes into a log.
	maxLogged = 4000
)

// input is a line from the caller: a task or a message.
type input struct{ Type, Content string }

// output is a line to the caller: a status, message, result or error.
type output struct {
	Type    string `json:"type"`
	Content string `json:"content"`
	Session string `json:"session,omitempty"`
	// Tool is that of the status "tool".
	Tool string `json:"tool,omitempty"`
	// Question marks a message that waits for an answer.
	Question bool     `json:"question,omitempty"`
	Options  []string `json:"options,omitempty"`
	Multiple bool     `json:"multiple,omitempty"`
	// Files and Summary are what a turn changed, even one that failed.
	Files   []sandbox.Change `json:"files,omitzero"`
	Summary string           `json:"summary,omitempty"`
	// Line is the number of one that was skipped.
	Line int `json:"line,omitempty"`
	// Fatal marks the last line of a worker that gives up, and Log is its failure log.
	Fatal bool   `json:"fatal,omitempty"`
	Log   string `json:"log,omitempty"`
}

// wire writes whole lines, and logs those of both directions. It is safe for concurrent use.
type wire struct {
	mu           sync.Mutex
	out, verbose io.Writer
	recent       proc.Tail
	// password is the server's. A shell command can print it, as it is in its environment.
	password string
}

func (w *wire) keepSecret(password string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.password = password
}

// hide needs the lock, or a worker that has ended.
func (w *wire) hide(text string) string {
	if w.password == "" {
		return text
	}
	return strings.ReplaceAll(text, w.password, "[password]")
}

func (w *wire) send(o output) {
	line, _ := json.Marshal(o)
	w.log("out", string(line))
	w.mu.Lock()
	defer w.mu.Unlock()
	fmt.Fprintln(w.out, w.hide(string(line))) // If the caller has gone, SIGPIPE ends drive.
	if o.Fatal {
		w.out = io.Discard
	}
}

func (w *wire) log(direction, line string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	line = report.Safe(fmt.Sprintf("%.*s", maxLogged, w.hide(line)))
	fmt.Fprintf(io.MultiWriter(&w.recent, w.verbose), "%s %-3s %s\n", time.Now().Format("15:04:05.000"), direction, line)
}

// receive passes each good line to take until in ends, and reports the others and those that take refuses.
func (w *wire) receive(in io.Reader, take func(input) error) {
	reader := bufio.NewReaderSize(in, maxLine+1)
	for number, end := 1, error(nil); end == nil; number++ {
		var line []byte
		var problem error
		for line, end = reader.ReadSlice('\n'); errors.Is(end, bufio.ErrBufferFull); _, end = reader.ReadSlice('\n') {
			line, problem = nil, errors.New("it is longer than 1 MB. Put the text in a file in the workspace, and name that.")
		}
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			w.log("in", string(line))
			var parsed input
			if parsed, problem = parse(line); problem == nil {
				problem = take(parsed)
			}
		}
		if problem != nil {
			w.send(output{Type: "error", Content: fmt.Sprintf("line %d is skipped: %v", number, problem), Line: number})
		}
	}
}

func parse(line []byte) (in input, err error) {
	switch {
	case !utf8.Valid(line):
		err = errors.New("it is not UTF-8 text.")
	case json.Unmarshal(line, &in) != nil:
		err = errors.New(`it is not JSON of the form {"type": "task", "content": "some text"}, all on one line.`)
	case in.Type != "task" && in.Type != "message":
		err = fmt.Errorf(`its "type" must be "task" or "message", not %.40q.`, in.Type)
	case strings.TrimSpace(in.Content) == "":
		err = errors.New(`it has no "content".`)
	}
	return in, err
}
