package engine

import (
	"fmt"
	"slices"

	"drive/engine/terminal"
	"drive/engine/video"
	"drive/scenario"
)

// Recorder is a step's options that may ask for a video.
type Recorder interface{ Recording() *scenario.Record }

// Captioner is a step's options that make a mark.
type Captioner interface{ Caption() string }

// videoPlan is what a scenario says about videos before it runs.
type videoPlan struct {
	records map[scenario.Pos]*scenario.Record
	labels  []string
	// vague is set if some mark's label is not known yet.
	vague bool
}

func (p *Plan) videos() *videoPlan {
	v := &videoPlan{records: map[scenario.Pos]*scenario.Record{}}
	if p.Header.Record.Wanted() {
		v.records[p.KeyPos("record")] = p.Header.Record
	}
	v.walk(p.Steps)
	return v
}

func (v *videoPlan) walk(steps []scenario.Step) {
	for _, step := range steps {
		options, known := step.Static()
		if recorder, ok := options.(Recorder); ok && recorder.Recording().Wanted() {
			v.records[step.Pos] = recorder.Recording()
		}
		if captioner, ok := options.(Captioner); ok {
			v.labels = append(v.labels, captioner.Caption())
		}
		v.vague = v.vague || !known && step.Has("label")
		v.walk(step.Children())
	}
}

// checkClips lists the clips that name a mark which no step makes.
func (p *Plan) checkClips() (problems scenario.Problems) {
	v := p.videos()
	for _, record := range v.records {
		for _, clip := range record.Clips {
			for _, end := range []string{clip.From, clip.To} {
				if _, isTime := video.ParseTime(end); end == "" || isTime || v.vague || slices.Contains(v.labels, end) {
					continue
				}
				advice := scenario.Suggest(end, v.labels)
				if advice == "" {
					advice = ` Add a "mark" step with that label, or write a time with its unit, such as 2.5s.`
				}
				problems = append(problems, clip.Pos.Problemf("%s", newSecrets(p.Secrets).hide(fmt.Sprintf("there is no mark called %q.%s", end, advice))))
			}
		}
	}
	return problems
}

// Unrecordable lists the videos that this machine cannot make.
func (p *Plan) Unrecordable() (problems scenario.Problems) {
	if err := video.CheckSize(terminal.Size(p.Header.Viewport)); err != nil && p.Header.Record.Wanted() {
		problems = append(problems, p.KeyPos("record").Problemf(`%v. Choose a smaller "viewport".`, err))
	}
	for pos, record := range p.videos().records {
		if err := video.Format(record.Format).Available(); err != nil {
			problems = append(problems, pos.Problemf(`%v. Or make a GIF, with "record: {format: gif}".`, err))
		}
	}
	return problems.Sorted()
}
