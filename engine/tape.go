package engine

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"slices"
	"time"

	"drive/engine/cast"
	"drive/engine/render"
	"drive/engine/terminal"
	"drive/engine/video"
)

const (
	// keptInterval is the least time between two screens of a kept recording.
	keptInterval = 10 * time.Millisecond
	// openFrameTime is how long a frame that is never ended holds the screen, as in a terminal.Session.
	openFrameTime = time.Second
)

// tape is a TUI's own recording as far as it has got. That has every byte of output, secrets included.
type tape struct {
	path string
	cast.Extent
	// ready is when OpenCode had started up, or 0.
	ready time.Duration
}

// replay gives each new screen, and each event that is not output, in order.
func (t tape) replay(show func(time.Duration, *terminal.Screen), note func(cast.Event)) (cast.Header, error) {
	file, err := os.Open(t.path)
	if err != nil {
		return cast.Header{}, err
	}
	defer file.Close()
	header, recorded, err := cast.Read(io.LimitReader(file, t.Bytes))
	if err != nil {
		return header, err
	}
	emulator := header.Emulator()
	shown, written := emulator.Screen(), time.Duration(0)
	look := func(at time.Duration) {
		if screen := emulator.Screen(); screen != shown {
			shown = screen
			show(at, screen)
		}
	}
	for event, err := range recorded {
		if err != nil {
			return header, err
		}
		if event.At > written+openFrameTime {
			emulator.EndFrame()
			look(written + openFrameTime)
		}
		if event.Code != cast.Output && event.Code != cast.Resize {
			note(event)
			continue
		}
		event.Apply(emulator)
		written = event.At
		look(written)
	}
	emulator.EndFrame()
	look(written)
	return header, nil
}

// keep writes a recording that may be passed on. It is painted afresh from the tape's screens, so
// it holds only what could be seen, and a secret is found however it was split, styled or moved.
func (t tape) keep(path string, v veil, marks []mark, options video.Options) error {
	var notes []cast.Event
	var keys []terminal.Key
	cover := v.cover()
	// The kept recording begins once there is something to see.
	origin, blank := t.ready, t.ready == 0
	header, err := t.replay(func(at time.Duration, screen *terminal.Screen) {
		if cover.learn(screen); blank && !render.Blank(screen) {
			origin, blank = at, false
		}
	}, func(event cast.Event) {
		if event.Code == cast.Key {
			key, _ := terminal.ParseKey(event.Data)
			keys = append(keys, key)
		}
		if event.Code != cast.Cut {
			notes = append(notes, event)
		} else {
			t.Length = event.At
		}
	})
	if err != nil {
		return err
	}
	keys = v.keys(keys)
	for i, note := range notes {
		if note.Code == cast.Key {
			notes[i].Data, keys = keys[0].String(), keys[1:]
		}
	}
	// A TUI that opened late or closed early has every mark too, so that the same clips fit all.
	for _, m := range marks {
		notes = append(notes, cast.Event{At: min(max(m.at.Sub(t.Start), 0), t.Length), Code: cast.Mark, Data: m.label})
	}
	slices.SortStableFunc(notes, func(a, b cast.Event) int { return cmp.Compare(a.At, b.At) })

	if header.Drive.Video, err = json.Marshal(options); err != nil {
		return err
	}
	out, err := cast.Create(path, header)
	if err != nil {
		return err
	}
	defer out.Close()
	p := repainter{out: out, origin: origin, notes: notes, shown: header.Emulator().Screen()}
	cover.rewind()
	if _, err := t.replay(func(at time.Duration, screen *terminal.Screen) { p.show(at, cover.conceal(screen)) }, func(cast.Event) {}); err != nil {
		return err
	}
	p.flush()
	p.notesUntil(t.Length)
	last := cast.Event{At: t.Length, Code: cast.Output}
	if t.Cut {
		last.Code = cast.Cut
	}
	if p.put(last); out.Extent().Cut {
		return cast.ErrCut
	}
	return nil
}

// repainter writes screens and notes in the order of their times. Of screens in quick succession it keeps the last.
type repainter struct {
	out            *cast.Writer
	origin         time.Duration
	notes          []cast.Event
	shown, waiting *terminal.Screen
	at             time.Duration
}

func (p *repainter) put(event cast.Event) {
	event.At = max(event.At-p.origin, 0)
	p.out.Put(event)
}

func (p *repainter) show(at time.Duration, screen *terminal.Screen) {
	if at > p.origin && (at/keptInterval != p.at/keptInterval || len(p.notes) > 0 && p.notes[0].At <= at) {
		p.flush()
		p.notesUntil(at)
	}
	p.at, p.waiting = at, screen
}

func (p *repainter) notesUntil(at time.Duration) {
	for ; len(p.notes) > 0 && p.notes[0].At <= at; p.notes = p.notes[1:] {
		p.put(p.notes[0])
	}
}

func (p *repainter) flush() {
	if p.waiting == nil {
		return
	}
	if p.waiting.Size != p.shown.Size {
		p.put(cast.Event{At: p.at, Code: cast.Resize, Data: p.waiting.Size.String()})
	}
	if output := render.ANSI(p.shown, p.waiting); len(output) > 0 {
		p.put(cast.Event{At: p.at, Code: cast.Output, Data: string(output)})
	}
	p.shown, p.waiting = p.waiting, nil
}
