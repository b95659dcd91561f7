package scenario

import (
	"errors"
	"reflect"
	"time"
)

// Record asks for a video of a TUI.
type Record struct {
	On      bool     `opt:"on,shortonly" default:"true" doc:"Whether to make a video."`
	Keys    bool     `opt:"keys" doc:"Shows each pressed key in a pill, also in the screenshots of drive run. Typed text gets none."`
	Pointer *Pointer `opt:"pointer" doc:"Shows a mouse pointer that travels to each click."`
	Footer  *bool    `opt:"footer" doc:"Shows the newest mark and a time code below the screen. The default is to do so if there is a mark."`
	Clips   []Clip   `opt:"clips" doc:"The parts to show, in this order. The default is everything, and so it is after a failure."`
	Format  string   `opt:"format" enum:"mp4,gif" default:"mp4" doc:"The kind of file. An MP4 needs ffmpeg."`
}

// NewRecord is "record: {keys: ..., pointer: ...}", with every default.
func NewRecord(keys, pointer bool) *Record {
	record := withDefaults[Record]()
	if record.Keys = keys; pointer {
		record.Pointer = withDefaults[Pointer]()
	}
	return record
}

func withDefaults[T any]() *T {
	target := new(T)
	setDefaults(shapeOf(reflect.TypeFor[T]()), reflect.ValueOf(target).Elem(), &value{})
	return target
}

// Wanted reports whether there is to be a video. r may be nil.
func (r *Record) Wanted() bool { return r != nil && r.On }

// Validate bounds the clips, since each may play the recording again from its start.
func (r Record) Validate() error {
	if len(r.Clips) > 100 {
		return At("clips", errors.New("a video can have at most 100 clips. Join some of them"))
	}
	return nil
}

// Pointer is how a video's mouse pointer moves.
type Pointer struct {
	On     bool          `opt:"on,shortonly" default:"true" doc:"Whether to show it."`
	Lead   time.Duration `opt:"lead" max:"1m" default:"180ms" doc:"How long it shows before an input."`
	Linger time.Duration `opt:"linger" max:"1m" default:"700ms" doc:"How long it stays after one."`
	Motion time.Duration `opt:"motion" max:"1m" default:"500ms" doc:"The longest that it takes from one place to the next."`
	Curve  float64       `opt:"curve" min:"0" max:"0.5" default:"0.06" doc:"The height of its arc, as a part of the distance. It is never more than 24 pixels."`
}

// Clip is a part of a video.
type Clip struct {
	From  string        `opt:"from,nonempty" doc:"Where it begins: a mark's label, or a time such as 2.5s. The default is the start."`
	To    string        `opt:"to,nonempty" doc:"Where it ends, likewise. The default is the end."`
	Speed float64       `opt:"speed" min:"0.01" max:"100" default:"1" doc:"2 is twice as fast, and 0.5 half as fast."`
	Hold  time.Duration `opt:"hold" max:"10m" doc:"How long its last picture stays."`
	Pos   Pos
}

// Validate refuses times in the wrong order.
func (c Clip) Validate() error {
	from, fromErr := time.ParseDuration(c.From)
	to, toErr := time.ParseDuration(c.To)
	if fromErr == nil && toErr == nil && (to < from || to == from && c.Hold == 0) {
		return At("to", errors.New(`"to" must be later than "from"`))
	}
	return nil
}
