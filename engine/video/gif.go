package video

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"io"
	"maps"
	"slices"
)

const (
	// gifRate divides the hundredths of a second that a GIF counts in.
	gifRate = 25
	// gifHeader is the length of a file's header when it has no palette of its own.
	gifHeader   = 13
	loopForever = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	// gifColors leaves index 0 for the pixels that stay as they are.
	gifColors = 255
)

// gifWriter writes each frame as the pixels that changed, with a palette of its own.
// image/gif wants all frames at once, so each is encoded as a file and cut out of that.
type gifWriter struct {
	out   *bufio.Writer
	shown *image.RGBA
	// waiting is the frame from that tick, whose length is not known yet.
	waiting *image.Paletted
	tick    int
	encoded bytes.Buffer
}

func newGIF(out io.Writer, bounds image.Rectangle) *gifWriter {
	return &gifWriter{out: bufio.NewWriter(out), shown: image.NewRGBA(bounds)}
}

func (*gifWriter) rate() int { return gifRate }

func (g *gifWriter) add(tick int, frame *image.RGBA, bands []image.Rectangle) error {
	err := g.flush(tick)
	g.waiting, g.tick = g.difference(frame, bands), tick
	return err
}

func (g *gifWriter) flush(until int) error {
	if g.waiting == nil {
		return nil
	}
	g.encoded.Reset()
	if err := gif.EncodeAll(&g.encoded, &gif.GIF{
		Image: []*image.Paletted{g.waiting}, Delay: []int{(until - g.tick) * 100 / gifRate}, Disposal: []byte{gif.DisposalNone},
		Config: image.Config{Width: g.shown.Rect.Dx(), Height: g.shown.Rect.Dy()},
	}); err != nil {
		return err
	}
	file := g.encoded.Bytes()
	if g.tick == 0 {
		_, _ = g.out.WriteString(string(file[:gifHeader]) + loopForever) // The next write repeats an error.
	}
	_, err := g.out.Write(file[gifHeader : len(file)-1])
	return err
}

func (g *gifWriter) finish() error {
	return cmp.Or(g.flush(g.tick+1), g.out.WriteByte(';'), g.out.Flush())
}

// changes yields each run of pixels of one colour that differ from those shown.
func (g *gifWriter) changes(frame *image.RGBA, bands []image.Rectangle, yield func(run image.Rectangle, rgba uint32)) {
	pixel := func(row []byte, x int) uint32 { return binary.LittleEndian.Uint32(row[4*x:]) }
	for _, band := range bands {
		for y := band.Min.Y; y < band.Max.Y; y++ {
			now, was := frame.Pix[y*frame.Stride:][:frame.Stride], g.shown.Pix[y*frame.Stride:][:frame.Stride]
			if bytes.Equal(now, was) {
				continue
			}
			for x := 0; x < band.Max.X; x++ {
				if start, rgba := x, pixel(now, x); rgba != pixel(was, x) {
					for x+1 < band.Max.X && pixel(now, x+1) == rgba && pixel(was, x+1) != rgba {
						x++
					}
					yield(image.Rectangle{image.Pt(start, y), image.Pt(x+1, y+1)}, rgba)
				}
			}
		}
	}
}

func (g *gifWriter) difference(frame *image.RGBA, bands []image.Rectangle) *image.Paletted {
	var box image.Rectangle
	counts := map[uint32]int{}
	g.changes(frame, bands, func(run image.Rectangle, rgba uint32) {
		box = box.Union(run)
		counts[rgba] += run.Dx()
	})
	palette, indexes := quantize(counts)
	changed := image.NewPaletted(cmp.Or(box, image.Rect(0, 0, 1, 1)), palette)
	g.changes(frame, bands, func(run image.Rectangle, rgba uint32) {
		index, pixels := indexes[rgba], changed.Pix[changed.PixOffset(run.Min.X, run.Min.Y):][:run.Dx()]
		for i := range pixels {
			pixels[i] = index
		}
	})
	for _, band := range bands {
		from, to := band.Min.Y*frame.Stride, band.Max.Y*frame.Stride
		copy(g.shown.Pix[from:to], frame.Pix[from:to])
	}
	return changed
}

// quantize is exact for up to gifColors. Of more, the most used stay exact, and the rest
// share entries with their neighbours, so that a rare hue is not lost to many shades of grey.
func quantize(counts map[uint32]int) (color.Palette, map[uint32]uint8) {
	const alwaysExact = 64
	colors := slices.SortedFunc(maps.Keys(counts), func(a, b uint32) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for dropped := 0; ; dropped++ {
		mask := uint32(uint8(0xff<<dropped)) * 0x010101
		palette, indexes, shared := color.Palette{color.RGBA{}}, map[uint32]uint8{}, map[uint32]uint8{}
		for rank, rgba := range colors {
			index, known := shared[rgba&mask]
			if !known || rank < alwaysExact {
				index = uint8(len(palette))
				palette = append(palette, color.RGBA{R: uint8(rgba), G: uint8(rgba >> 8), B: uint8(rgba >> 16), A: 0xff})
			}
			if indexes[rgba] = index; !known {
				shared[rgba&mask] = index
			}
		}
		if len(palette) <= 1+gifColors {
			return palette, indexes
		}
	}
}
