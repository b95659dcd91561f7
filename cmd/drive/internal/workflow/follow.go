package workflow

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"drive/engine/events"
	"drive/engine/wake"
)

// followInterval is between looks at the end of a running run's log.
const followInterval = 30 * time.Millisecond

// News is an event of an agent, with its time and its place in the log.
type News struct {
	events.Agent
	Time   time.Time
	offset int64
}

func (n News) isEnd() bool {
	return n.Kind == events.Ended || n.Kind == events.Stopped || n.Kind == events.Restored
}

// Display shows a run. Each reads the event log from disk at its own pace, so none can hold the run up.
type Display interface {
	Show(News) error
	// End gets the run once it has ended. Agents that are open by then were killed.
	End(Record) error
}

// Show gives a display the whole of a run, and returns when that has ended.
func (s Store) Show(ctx context.Context, run Record, display Display) error {
	err := s.follow(ctx, run, 0, display.Show)
	if err == nil {
		run, err = s.Read(run.ID)
	}
	if err != nil {
		return err
	}
	return display.End(run)
}

// follow reads the log from offset on, until the run has ended or take fails.
func (s Store) follow(ctx context.Context, run Record, offset int64, take func(News) error) error {
	file, err := os.Open(s.path(run.ID, eventsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return err
	}
	var line []byte
	for lines, ended := bufio.NewReader(file), false; ctx.Err() == nil; {
		more, err := lines.ReadBytes('\n')
		switch line = append(line, more...); {
		case err == nil:
			var event events.Event
			if json.Unmarshal(line, &event) == nil && event.Agent != nil {
				if err := take(News{*event.Agent, run.Started.Add(time.Duration(event.At) * time.Millisecond), offset}); err != nil {
					return err
				}
			}
			offset, line = offset+int64(len(line)), nil
		case !errors.Is(err, io.EOF):
			return err
		case ended:
			return nil
		default:
			if ended = !s.locked(run.ID); !ended {
				_ = wake.Sleep(ctx, followInterval)
			}
		}
	}
	return context.Cause(ctx)
}
