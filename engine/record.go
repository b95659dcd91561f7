package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"drive/engine/cast"
	"drive/engine/events"
	"drive/engine/video"
	"drive/scenario"
)

// ErrNotRecorded is the error for the video of a TUI that was opened without "record".
var ErrNotRecorded = errors.New("this TUI is not being recorded.")

// VideoOptions are those that "record" asks for.
func VideoOptions(record *scenario.Record) video.Options {
	options := video.Options{Format: video.Format(record.Format), Keys: record.Keys, Footer: record.Footer}
	if p := record.Pointer; p != nil && p.On {
		options.Pointer = &video.Motion{Lead: video.Duration(p.Lead), Linger: video.Duration(p.Linger), Travel: video.Duration(p.Motion), Curve: p.Curve}
	}
	for _, clip := range record.Clips {
		options.Clips = append(options.Clips, video.Clip{From: clip.From, To: clip.To, Speed: clip.Speed, Hold: video.Duration(clip.Hold)})
	}
	return options
}

// FinishRecording ends the TUI's video here, writes it and its recording into a folder, and gives the
// video's path. The TUI may be open or closed, but not the run. Later calls give the same path.
// With cast.ErrCut there is a path too.
func (t *TUI) FinishRecording(ctx context.Context, folder string) (string, error) {
	if !t.record.Wanted() {
		return "", ErrNotRecorded
	}
	if err := t.keepRecording(folder, true); err != nil {
		return "", err
	}
	err := t.exportVideo(ctx)
	return t.video, err
}

// keepRecording saves the recording from the sandbox, once.
func (t *TUI) keepRecording(folder string, withClips bool) error {
	if t.kept != "" {
		return nil
	}
	r, options := t.run, VideoOptions(t.record)
	if !withClips {
		options.Clips = nil
	}
	rewriteStrings(&options.Clips, r.secrets.hide)
	path, marks := r.stage.claim(filepath.Join(folder, t.fileStem()))
	err := os.MkdirAll(folder, 0o777)
	if err == nil {
		err = tape{t.recording.Path(), t.recording.Extent(), t.ready}.keep(path, r.veil(), marks, options)
	}
	if t.keptCut = errors.Is(err, cast.ErrCut); err != nil && !t.keptCut {
		return fmt.Errorf("the recording cannot be saved: %w", err)
	}
	t.kept = path
	r.addArtifact(events.Recording, path)
	return nil
}

// claim gives a recording's path that this run has not used, and the marks so far.
func (s *stageState) claim(stem string) (string, []mark) {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := stem + ".cast"
	for n := 2; s.files[strings.ToLower(path)]; n++ {
		path = fmt.Sprintf("%s.%d.cast", stem, n)
	}
	if s.files == nil {
		s.files = map[string]bool{}
	}
	s.files[strings.ToLower(path)] = true
	return path, slices.Clone(s.marks)
}

// exportVideo makes the kept recording's video, once, just as "drive export" would.
func (t *TUI) exportVideo(ctx context.Context) error {
	if t.kept == "" || t.video != "" {
		return nil
	}
	recording, err := video.Open(t.kept)
	if err == nil {
		defer recording.Close()
		path := recording.Beside(t.kept)
		_ = os.Remove(path) // An earlier run's must not pass for this one's.
		if err = recording.Export(ctx, t.run.options.Renderer, path); err == nil {
			t.video = path
			t.run.addArtifact(events.Video, path)
		}
	}
	if err != nil {
		return fmt.Errorf("no video can be made of %s: %w", t.kept, err)
	}
	if recording.Cut || t.keptCut {
		return fmt.Errorf("the video %s is incomplete, because %w. Have the program print less, or record a shorter scenario.", t.video, cast.ErrCut)
	}
	return nil
}

// closeAndExport closes the run, and then makes the videos: they take neither time nor memory from the steps.
// Unless it passed they show everything, since a clip might leave out what went wrong.
func (r *Run) closeAndExport(ctx context.Context, passed bool) scenario.Problems {
	var failures []error
	recorded := slices.DeleteFunc(r.allTUIs(), func(t *TUI) bool { return !t.record.Wanted() })
	for _, t := range recorded {
		_ = t.recording.Close()
	}
	for _, t := range recorded {
		failures = append(failures, place(t.recordPos, t.keepRecording(r.options.Out, passed)))
	}
	r.Close(passed)
	for _, t := range recorded {
		failures = append(failures, place(t.recordPos, t.exportVideo(context.WithoutCancel(ctx))))
	}
	return problemsOf(errors.Join(failures...))
}

// recordOf is what a new TUI's video is to be, and where that was asked for.
// The plan's header counts too, so that a caller can set Header.Record there.
func (b *Branch) recordOf(options TUIOptions) (*scenario.Record, scenario.Pos) {
	if options.Record != nil && b.step.Verb != "" {
		return options.Record, b.Pos()
	}
	return cmp.Or(options.Record, b.Header.Record, b.Plan.Header.Record), b.Plan.KeyPos("record")
}
