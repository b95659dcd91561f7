package video

import (
	"errors"
	"fmt"
	"time"
)

// Options are how a recording becomes a video. A recording keeps its own in its header.
type Options struct {
	// Format is that of a video whose file is not named: MP4 if it is empty.
	Format Format `json:"format,omitempty"`
	// Keys shows a pill for each key that is pressed.
	Keys bool `json:"keys,omitempty"`
	// Pointer is nil for none.
	Pointer *Motion `json:"pointer,omitempty"`
	// Footer shows the newest mark and a time code. If nil, it does so if there is a mark.
	Footer *bool `json:"footer,omitempty"`
	// Clips are played one after the other. With none, the whole recording is.
	Clips []Clip `json:"clips,omitempty"`
}

// Format is a kind of video file, and its extension.
type Format string

// The formats. Only MP4 needs ffmpeg.
const (
	MP4 Format = "mp4"
	GIF Format = "gif"
)

// Motion is how the pointer moves.
type Motion struct {
	// Lead is how long it shows before an input, and Linger how long after.
	Lead   Duration `json:"lead"`
	Linger Duration `json:"linger"`
	// Travel is the longest that it takes from one input to the next.
	Travel Duration `json:"motion"`
	// Curve is the height of its arc, as a part of the distance.
	Curve float64 `json:"curve"`
}

// Clip is a part of a recording.
type Clip struct {
	// From and To are each a mark's label or a time, such as "2.5s". They default to the two ends.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Speed 0 means 1.
	Speed float64 `json:"speed,omitempty"`
	// Hold is how long its last picture stays.
	Hold Duration `json:"hold,omitempty"`
}

// Duration is stored as text, such as "180ms".
type Duration time.Duration

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	*d = Duration(parsed)
	return err
}

const (
	maxClips           = 100
	minSpeed, maxSpeed = 0.01, 100
	// maxCurve is well below the arc that would lead away from its target.
	maxCurve = 0.5
)

func (o Options) validate() error {
	possible := func(d Duration) bool { return d >= 0 && time.Duration(d) <= maxLength }
	if m := o.Pointer; m != nil && (!possible(m.Lead) || !possible(m.Linger) || !possible(m.Travel) || m.Curve < 0 || m.Curve > maxCurve) {
		return fmt.Errorf("the pointer's times must be from 0s to %s, and its curve from 0 to %v", maxLengthText, maxCurve)
	}
	if o.Format != "" && o.Format != MP4 && o.Format != GIF {
		return errors.New("the format must be mp4 or gif")
	}
	if len(o.Clips) > maxClips {
		return fmt.Errorf("a video can have at most %d clips", maxClips)
	}
	for _, clip := range o.Clips {
		if inRange := clip.Speed >= minSpeed && clip.Speed <= maxSpeed; clip.Speed != 0 && !inRange {
			return fmt.Errorf("a clip's speed must be from %v to %v", minSpeed, maxSpeed)
		}
		if !possible(clip.Hold) {
			return fmt.Errorf("a clip's hold must be from 0s to %s", maxLengthText)
		}
	}
	return nil
}
