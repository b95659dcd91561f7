package video

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"sort"
	"time"

	"drive/engine/cast"
	"drive/engine/render"
	"drive/engine/terminal"
)

const (
	// maxBytes leaves room for the event that took a recording past its limit.
	maxBytes = cast.MaxBytes + 1<<20
	// tail is how long a video goes on after its recording, so that the last screen can be read.
	tail = time.Second
)

// Recording is an asciicast, and all of it but the output, which is read again as it is needed.
type Recording struct {
	// Options are those in its header. They may be changed before an export.
	Options Options
	// Cut is set if it lacks its end.
	Cut bool

	file   *os.File
	source *io.SectionReader
	// largest holds every size that the terminal had.
	largest terminal.Size
	// start is when the screen first showed something. No video begins sooner.
	start, end time.Duration
	marks      timed[string]
	keys       timed[terminal.Key]
	touches    timed[touch]
}

// timed is values, each with its time, in order.
type timed[T any] struct {
	times  []time.Duration
	values []T
}

func (t *timed[T]) add(at time.Duration, value T) {
	t.times, t.values = append(t.times, at), append(t.values, value)
}

// until counts the values up to and including that time.
func (t timed[T]) until(at time.Duration) int {
	return sort.Search(len(t.times), func(i int) bool { return t.times[i] > at })
}

// Open surveys a recording, which must be closed.
func Open(path string) (*Recording, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such file")
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("this is not a file. Name a recording, such as tui-main.cast")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r, err := read(file, info.Size())
	if err != nil {
		file.Close()
		return nil, err
	}
	r.file = file
	return r, nil
}

// Close closes the recording's file.
func (r *Recording) Close() { _ = r.file.Close() }

func read(source io.ReaderAt, size int64) (*Recording, error) {
	if size > maxBytes {
		return nil, fmt.Errorf("a recording can be at most %d MB", cast.MaxBytes>>20)
	}
	r := &Recording{source: io.NewSectionReader(source, 0, size)}
	header, events, err := r.events()
	if err != nil {
		return nil, err
	}
	if stored := header.Drive.Video; stored != nil {
		if err := json.Unmarshal(stored, &r.Options); err != nil {
			return nil, fmt.Errorf("line 1 of the recording is damaged: %w", err)
		}
	}
	if err := r.grow(header.Size()); err != nil {
		return nil, err
	}
	blank := header.Emulator()
	for event, err := range events {
		if err == nil {
			err = r.note(event)
		}
		if err != nil {
			return nil, err
		}
		if blank != nil {
			if event.Apply(blank); !render.Blank(blank.Screen()) {
				r.start, blank = event.At, nil
			}
		}
	}
	r.end += tail
	return r, nil
}

func (r *Recording) events() (cast.Header, iter.Seq2[cast.Event, error], error) {
	return cast.Read(io.NewSectionReader(r.source, 0, r.source.Size()))
}

// note passes over an event that it cannot read, as players do.
func (r *Recording) note(event cast.Event) error {
	r.end = event.At
	switch event.Code {
	case cast.Resize:
		if size, ok := event.Size(); ok {
			return r.grow(size)
		}
	case cast.Mark:
		r.marks.add(event.At, event.Data)
	case cast.Key:
		if key, err := terminal.ParseKey(event.Data); err == nil {
			r.keys.add(event.At, key)
		}
	case cast.Pointer:
		if mouse, ok := event.Mouse(); ok {
			r.touches.add(event.At, nextTouch(r.touches, event.At, mouse))
		}
	case cast.Cut:
		r.Cut = true
	}
	return nil
}

func (r *Recording) grow(size terminal.Size) error {
	r.largest = terminal.Size{Cols: max(r.largest.Cols, size.Cols), Rows: max(r.largest.Rows, size.Rows)}
	return CheckSize(size)
}

// CheckSize refuses a terminal that is too large for a video.
func CheckSize(size terminal.Size) error {
	if size.Cols > maxCols || size.Rows > maxRows {
		return fmt.Errorf("the terminal is %s, and a video can show at most %dx%d", size, maxCols, maxRows)
	}
	return nil
}

// player gives a recording's screen at any time, soonest if the times ascend.
type player struct {
	recording *Recording
	emulator  *terminal.Emulator
	next      func() (cast.Event, error, bool)
	stop      func()
	// ahead is the event that was read and is not due yet, if it has a Code.
	ahead cast.Event
	now   time.Duration
}

func (p *player) screenAt(at time.Duration) (*terminal.Screen, error) {
	if p.emulator == nil || at < p.now {
		p.close()
		header, events, err := p.recording.events()
		if err != nil {
			return nil, err
		}
		p.emulator, p.ahead = header.Emulator(), cast.Event{}
		p.next, p.stop = iter.Pull2(events)
	}
	for p.now = at; p.ahead.At <= at; {
		p.ahead.Apply(p.emulator)
		event, err, more := p.next()
		if err != nil {
			return nil, err
		}
		if p.ahead = event; !more {
			break
		}
	}
	return p.emulator.Screen(), nil
}

func (p *player) close() {
	if p.stop != nil {
		p.stop()
	}
}
