// Package cast writes and reads terminal recordings in asciicast v2.
package cast

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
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
	// Mark holds a caption.
	Mark Code = "m"

	// The rest are drive's own, which other players pass over.

	// Key holds a key that was pressed, as terminal.Key spells it. Typed text is never recorded.
	Key Code = "k"
	// Pointer holds what the mouse did and at which cell, as in "down 12 3".
	Pointer Code = "p"
	// Cut ends a recording that could not take all that happened.
	Cut Code = "!"
)

// ErrCut says that a recording lacks its end.
var ErrCut = fmt.Errorf("the recording stops early: it reached its limit of %d MB, or the disk was full", MaxBytes>>20)

// MaxBytes bounds a recording, so that a program that floods its terminal cannot fill the disk.
const MaxBytes = 64 << 20

// maxSide bounds the columns and rows that a recording can make an emulator allocate.
const maxSide = 1000

// maxSeconds is some 30 years, and keeps sums of times from overflowing.
const maxSeconds = 1e9

func playable(cols, rows int) bool { return min(cols, rows) >= 1 && max(cols, rows) <= maxSide }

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
	written int64
	cut     bool
	end     time.Time
	// partial is the start of a character whose end has not arrived.
	partial []byte
}

// Create starts a recording.
func Create(path string, header Header) (*Writer, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	line, err := json.Marshal(header)
	if err == nil {
		_, err = file.Write(append(line, '\n'))
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return &Writer{start: time.Now(), file: file, written: int64(len(line)) + 1}, nil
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
		w.put(Event{time.Since(w.start), Output, string(p[:whole])})
	}
	w.partial = p[:copy(p, p[whole:])]
}

// Add records an event that happens now.
func (w *Writer) Add(code Code, data string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.put(Event{time.Since(w.start), code, data})
}

// Put records an event that has its own time.
func (w *Writer) Put(event Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.put(event)
}

func (w *Writer) put(event Event) {
	if w.cut || !w.end.IsZero() {
		return
	}
	if w.written >= MaxBytes {
		event.Code, event.Data = Cut, ""
	}
	line, _ := json.Marshal([]any{float64(event.At.Microseconds()) / 1e6, event.Code, event.Data})
	n, err := w.file.Write(append(line, '\n'))
	w.written += int64(n)
	w.cut = err != nil || event.Code == Cut
}

// Extent is how far a recording has got.
type Extent struct {
	Start  time.Time
	Length time.Duration
	Bytes  int64
	// Cut is set if some event was lost.
	Cut bool
}

// Extent tells what the file holds now.
func (w *Writer) Extent() Extent {
	w.mu.Lock()
	defer w.mu.Unlock()
	return Extent{w.start, cmp.Or(w.end, time.Now()).Sub(w.start), w.written, w.cut}
}

// Close ends the recording. Later events are dropped.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.end = cmp.Or(w.end, time.Now())
	return w.file.Close()
}

// Read gives a recording's header and its events, whose times never go back. A last line that was cut short is left out.
func Read(r io.Reader) (Header, iter.Seq2[Event, error], error) {
	decoder := json.NewDecoder(r)
	var header Header
	if err := decoder.Decode(&header); err != nil || header.Version != 2 {
		return header, nil, errors.New("this is not a recording. Name a .cast file (asciicast v2), which drive leaves beside each video")
	}
	if header.Drive.Version > version {
		return header, nil, errors.New("a newer drive made this recording. Update drive to read it")
	}
	if !playable(header.Width, header.Height) {
		return header, nil, fmt.Errorf("the recording's size is %dx%d, and each side must be from 1 to %d", header.Width, header.Height, maxSide)
	}
	return header, func(yield func(Event, error) bool) {
		var latest time.Duration
		for line := 2; ; line++ {
			var event Event
			var seconds float64
			err := decoder.Decode(&[]any{&seconds, &event.Code, &event.Data})
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				return
			}
			if err == nil && (event.Code == "" || seconds < 0 || seconds > maxSeconds) {
				err = errors.New("it lacks a possible time or a kind")
			}
			if err != nil {
				yield(event, fmt.Errorf("line %d of the recording is damaged: %w", line, err))
				return
			}
			latest = max(latest, time.Duration(seconds*float64(time.Second)).Round(time.Microsecond))
			event.At = latest
			if !yield(event, nil) {
				return
			}
		}
	}, nil
}

// Size is the size that a Resize gives, if it is a possible one.
func (e Event) Size() (size terminal.Size, ok bool) {
	_, err := fmt.Sscanf(e.Data, "%dx%d", &size.Cols, &size.Rows)
	return size, err == nil && playable(size.Cols, size.Rows)
}

// Apply plays an event on an emulator. A resize to an impossible size does nothing.
func (e Event) Apply(emulator *terminal.Emulator) {
	switch e.Code {
	case Output:
		_, _ = emulator.Write([]byte(e.Data))
	case Resize:
		if size, ok := e.Size(); ok {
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
