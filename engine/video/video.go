// Package video turns a terminal recording into an MP4 or a GIF, with key pills, a pointer and captions.
package video

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"drive/engine/render"
)

const (
	maxLength, maxLengthText = 2 * time.Hour, "2 hours"
	// These keep each side of a video within the 4096 pixels that players take.
	maxCols, maxRows = 400, 200
)

// encoder writes the frames of one video. Its clock ticks so many times a second.
type encoder interface {
	rate() int
	// add shows frame from that tick on. It differs from the one before only in the bands.
	add(tick int, frame *image.RGBA, bands []image.Rectangle) error
	// finish ends a video whose last frame lasts one tick. It is called once, whatever happened.
	finish() error
}

// Beside is the path of a recording's video, unless another is named.
func (r *Recording) Beside(path string) string {
	return strings.TrimSuffix(path, ".cast") + "." + string(cmp.Or(r.Options.Format, MP4))
}

// Export writes the video, in the format that path ends in. The file appears whole or not at all.
func (r *Recording) Export(ctx context.Context, renderer *render.Renderer, path string) error {
	format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if format != MP4 && format != GIF {
		return fmt.Errorf("a video's name must end in .mp4 or .gif, and %s does not", path)
	}
	e, err := r.edit()
	if err = cmp.Or(err, format.Available()); err != nil {
		return err
	}
	var file *renameio.PendingFile
	if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
		file, err = renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666))
	}
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", path, err)
	}
	defer func() { _ = file.Cleanup() }()
	c := r.newCanvas(renderer)
	var out encoder
	if format == GIF {
		out = newGIF(file, c.frame.Rect)
	} else if out, err = newMP4(ctx, file.Name(), c.frame.Rect); err != nil {
		return err
	}
	err = r.play(ctx, e, c, out)
	// An encoder that broke off knows why; play saw only that it did.
	if err = cmp.Or(context.Cause(ctx), out.finish(), err); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// play gives out a frame when something changes, at the end, and once a second so that players can seek.
func (r *Recording) play(ctx context.Context, e edit, c *canvas, out encoder) error {
	p := player{recording: r}
	defer p.close()
	rate := time.Duration(out.rate())
	ticks := max(1, int((e.length()*rate+time.Second/2)/time.Second))
	for tick, last := 0, 0; tick < ticks && ctx.Err() == nil; tick++ {
		at := e.source(time.Duration(tick) * time.Second / rate)
		screen, err := p.screenAt(at)
		if err != nil {
			return err
		}
		if bands := c.draw(r.sceneAt(screen, at)); bands != nil || tick-last >= out.rate() || tick == ticks-1 {
			if err := out.add(tick, c.frame, bands); err != nil {
				return err
			}
			last = tick
		}
	}
	return nil
}
