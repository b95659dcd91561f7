// Package cast writes and reads terminal recordings in asciicast v2.
package cast

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"drive/engine/terminal"
)

// Code is the kind of an event.
type Code string

// The kinds of event.
const (
	// Output is what the program wrote.
	Output Code = "o"
	// Resize holds the new size, as in "100x30".
	Resize Code = "r"
)

// maxBytes bounds a recording, so that a program that floods its terminal cannot fill the disk.
const maxBytes = 64 << 20

// maxSide bounds the columns and rows that a recording can make an emulator allocate.
const maxSide = 1000

func playable(cols, rows int) bool { return min(cols, rows) >= 1 && max(cols, rows) <= maxSide }

// Header is the first line of a recording.
type Header struct {
	Version int `json:"version"`
	Width   int `json:"width"`
	Height  int `json:"height"`
}

// Event is one line after the header.
type Event struct {
	At   time.Duration
	Code Code
	Data string
}

// Writer appends to a recording. Each event reaches the file at once, so the
// recording survives whatever happens next. It is safe for concurrent use.
type Writer struct {
	start time.Time

	mu      sync.Mutex
	file    *os.File
	written int
	// partial is the start of a character whose end has not arrived.
	partial []byte
}

// Create starts a recording.
func Create(path string, size terminal.Size) (*Writer, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	if err := json.NewEncoder(file).Encode(Header{Version: 2, Width: size.Cols, Height: size.Rows}); err != nil {
		file.Close()
		return nil, err
	}
	return &Writer{start: time.Now(), file: file}, nil
}

// Path is the recording's file.
func (w *Writer) Path() string { return w.file.Name() }

// Output records bytes that the program wrote, which may end inside a character.
func (w *Writer) Output(p []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	p = append(w.partial, p...)
	whole := len(p)
	for i := len(p) - 1; i >= max(0, len(p)-utf8.UTFMax); i-- {
		if utf8.RuneStart(p[i]) {
			if !utf8.FullRune(p[i:]) {
				whole = i
			}
			break
		}
	}
	if whole > 0 {
		w.add(Output, string(p[:whole]))
	}
	w.partial = p[:copy(p, p[whole:])]
}

// Add records an event.
func (w *Writer) Add(code Code, data string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.add(code, data)
}

func (w *Writer) add(code Code, data string) {
	if w.written >= maxBytes {
		return
	}
	line, _ := json.Marshal([]any{float64(time.Since(w.start).Microseconds()) / 1e6, code, data})
	_, _ = w.file.Write(append(line, '\n'))
	w.written += len(line) + 1
}

// Close ends the recording.
func (w *Writer) Close() error { return w.file.Close() }

// Read gives a recording's header and its events. A last line that was cut short is left out.
func Read(r io.Reader) (Header, iter.Seq2[Event, error], error) {
	decoder := json.NewDecoder(r)
	var header Header
	if err := decoder.Decode(&header); err != nil || header.Version != 2 {
		return header, nil, errors.New("this is not an asciicast v2 recording")
	}
	if !playable(header.Width, header.Height) {
		return header, nil, fmt.Errorf("the recording's size is %dx%d, and each side must be from 1 to %d", header.Width, header.Height, maxSide)
	}
	return header, func(yield func(Event, error) bool) {
		for line := 2; ; line++ {
			var event Event
			var seconds float64
			err := decoder.Decode(&[]any{&seconds, &event.Code, &event.Data})
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				return
			}
			if err == nil && (event.Code == "" || seconds < 0 || seconds >= math.MaxInt64/float64(time.Second)) {
				err = errors.New("it lacks a possible time or a kind")
			}
			if err != nil {
				yield(event, fmt.Errorf("line %d of the recording is damaged: %w", line, err))
				return
			}
			event.At = time.Duration(seconds * float64(time.Second))
			if !yield(event, nil) {
				return
			}
		}
	}, nil
}

// Apply plays an event on an emulator. A resize to an impossible size does nothing.
func (e Event) Apply(emulator *terminal.Emulator) {
	switch e.Code {
	case Output:
		_, _ = emulator.Write([]byte(e.Data))
	case Resize:
		var size terminal.Size
		if _, err := fmt.Sscanf(e.Data, "%dx%d", &size.Cols, &size.Rows); err == nil && playable(size.Cols, size.Rows) {
			emulator.Resize(size)
		}
	}
}

// Frames splits output after each end of a synchronized update.
func (e Event) Frames() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for data := range strings.SplitAfterSeq(e.Data, "\x1b[?2026l") {
			if !yield(Event{e.At, e.Code, data}) {
				return
			}
		}
	}
}
