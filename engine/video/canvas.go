package video

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"time"

	"drive/engine/render"
	"drive/engine/terminal"
)

// pillTime is how long a press shows.
const pillTime = 1200 * time.Millisecond

// matte lies beside a terminal that is smaller than at some other time.
var matte = image.NewUniform(color.RGBA{R: 0x55, G: 0x5b, B: 0x66, A: 0xff})

// scene is everything that decides a frame.
type scene struct {
	screen  *terminal.Screen
	pills   []string
	pointer render.Pointer
	footer  footer
}

// footer is the zero value if there is none.
type footer struct{ caption, timeCode string }

func (r *Recording) hasFooter() bool {
	if r.Options.Footer != nil {
		return *r.Options.Footer
	}
	return len(r.marks.times) > 0
}

func (r *Recording) sceneAt(screen *terminal.Screen, at time.Duration) scene {
	s := scene{screen: screen}
	if r.Options.Keys {
		s.pills = render.KeyPills(r.keys.values[r.keys.until(at-pillTime):r.keys.until(at)])
	}
	if motion := r.Options.Pointer; motion != nil {
		if pointer := motion.pointerAt(r.touches, at); pointer.Opacity > 0 {
			s.pointer = pointer
		}
	}
	if r.hasFooter() {
		seconds := int((at - r.start).Seconds())
		s.footer.timeCode = fmt.Sprintf("%02d:%02d", seconds/60, seconds%60)
		if n := r.marks.until(at); n > 0 {
			s.footer.caption = r.marks.values[n-1]
		}
	}
	return s
}

// canvas draws one scene after another, and repaints only the bands that change. A band is a row of cells high.
type canvas struct {
	renderer *render.Renderer
	// base is the screen and the footer; frame is base with the overlays on it.
	base, frame *image.RGBA
	// stage is the part for the screen. The rest is the footer's.
	stage    image.Rectangle
	shown    scene
	overlays []image.Rectangle
	dirty    []bool
}

func area(size terminal.Size) image.Rectangle {
	return image.Rect(0, 0, size.Cols*render.CellWidth, size.Rows*render.CellHeight)
}

func (r *Recording) newCanvas(renderer *render.Renderer) *canvas {
	stage := area(r.largest)
	whole := stage
	if r.hasFooter() {
		whole.Max.Y += render.FooterHeight
	}
	return &canvas{renderer: renderer, base: image.NewRGBA(whole), frame: image.NewRGBA(whole), stage: stage, dirty: make([]bool, whole.Dy()/render.CellHeight)}
}

func (c *canvas) touch(boxes ...image.Rectangle) {
	for _, box := range boxes {
		box = box.Intersect(c.frame.Rect)
		for band := box.Min.Y / render.CellHeight; band*render.CellHeight < box.Max.Y; band++ {
			c.dirty[band] = true
		}
	}
}

func (c *canvas) dirtyBands() (bands []image.Rectangle) {
	for band, dirty := range c.dirty {
		if dirty {
			bands = append(bands, image.Rect(0, band*render.CellHeight, c.frame.Rect.Dx(), (band+1)*render.CellHeight))
		}
	}
	return bands
}

// draw makes frame show the scene, and gives the bands that may have changed.
func (c *canvas) draw(s scene) []image.Rectangle {
	old := c.shown
	if s.screen == old.screen && s.pointer == old.pointer && s.footer == old.footer && slices.Equal(s.pills, old.pills) {
		return nil
	}
	c.shown = s
	clear(c.dirty)
	resized := old.screen == nil || old.screen.Size != s.screen.Size
	if resized {
		draw.Draw(c.base, c.stage, matte, image.Point{}, draw.Src)
		c.touch(c.stage)
	}
	for y, row := range s.screen.Rows {
		if resized || !render.SameRow(old.screen.Rows[y], row) {
			c.renderer.DrawRow(c.base, s.screen, y)
			c.dirty[y] = true
		}
	}
	if s.footer != old.footer {
		box := c.base.Rect
		box.Min.Y = c.stage.Max.Y
		c.renderer.DrawFooter(c.base.SubImage(box).(*image.RGBA), box, s.footer.caption, s.footer.timeCode)
		c.touch(box)
	}
	c.touch(c.overlays...)
	for _, band := range c.dirtyBands() {
		draw.Draw(c.frame, band, c.base, band.Min, draw.Src)
	}
	c.overlays = append(c.overlays[:0], render.DrawCursor(c.frame, s.screen), c.renderer.DrawPills(c.frame, area(s.screen.Size), s.pills), s.pointer.Draw(c.frame))
	c.touch(c.overlays...)
	return c.dirtyBands()
}
