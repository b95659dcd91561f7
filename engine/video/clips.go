package video

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// span is a clip, in the recording's time.
type span struct {
	from, to, hold time.Duration
	speed          float64
}

func (s span) length() time.Duration { return time.Duration(float64(s.to-s.from)/s.speed) + s.hold }

// edit is the spans of a video, in order.
type edit []span

func (e edit) length() (total time.Duration) {
	for _, s := range e {
		total += s.length()
	}
	return total
}

// source is the time of the recording that the video shows at a time of its own.
// A span ends just before its "to", so a hold there does not show the next caption.
func (e edit) source(at time.Duration) time.Duration {
	for len(e) > 1 && at >= e[0].length() {
		at, e = at-e[0].length(), e[1:]
	}
	s := e[0]
	return max(s.from, min(s.from+time.Duration(float64(at)*s.speed), s.to-1))
}

func (r *Recording) edit() (edit, error) {
	if err := r.Options.validate(); err != nil {
		return nil, err
	}
	clips := r.Options.Clips
	if len(clips) == 0 {
		clips = []Clip{{}}
	}
	var e edit
	var seconds float64
	for _, clip := range clips {
		from, after, err := r.moment(clip.From, 0, r.start)
		if err != nil {
			return nil, err
		}
		to, _, err := r.moment(clip.To, after, r.end)
		if err != nil {
			return nil, err
		}
		s := span{from, max(from, to), time.Duration(clip.Hold), cmp.Or(clip.Speed, 1)}
		e, seconds = append(e, s), seconds+(s.to-s.from).Seconds()/s.speed+s.hold.Seconds()
	}
	switch {
	case seconds > maxLength.Seconds():
		return nil, fmt.Errorf("a video can be at most %s long. Choose a part of the recording, or a higher speed", maxLengthText)
	case e.length() == 0:
		return nil, fmt.Errorf("the clips leave nothing to show. The recording goes from 0s to %s", (r.end - r.start).Round(100*time.Millisecond))
	}
	return e, nil
}

// moment reads one end of a clip. A label is looked for from the mark with the index first; next is the index after it.
func (r *Recording) moment(text string, first int, fallback time.Duration) (at time.Duration, next int, err error) {
	if text == "" {
		return fallback, 0, nil
	}
	labels := r.marks.values
	if i := slices.Index(labels[first:], text); i >= 0 {
		return max(r.marks.times[first+i], r.start), first + i + 1, nil
	}
	if slices.Contains(labels, text) {
		return 0, 0, fmt.Errorf("a clip cannot end at the mark %q, since that does not come after %q", text, labels[first-1])
	}
	if offset, ok := ParseTime(text); ok {
		return r.start + min(offset, r.end-r.start), 0, nil
	}
	message := fmt.Sprintf("%q is neither a mark in the recording nor a time, such as 2.5s or 01:30", text)
	if len(labels) > 0 {
		message += fmt.Sprintf(". Its marks are: %.400s", strings.Join(labels, "; "))
	}
	return 0, 0, errors.New(message)
}

var timeCode = regexp.MustCompile(`^(\d+):([0-5]\d(?:\.\d+)?)$`)

// ParseTime reads an end of a clip that is no mark: a duration, or minutes and seconds as the footer shows them.
func ParseTime(text string) (time.Duration, bool) {
	offset, err := time.ParseDuration(timeCode.ReplaceAllString(text, "${1}m${2}s"))
	return offset, err == nil && offset >= 0
}
