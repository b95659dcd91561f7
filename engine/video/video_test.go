package video

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"drive/engine/render"
)

// samplePath is a recording of version 1, which must always open. Never change it.
const samplePath = "testdata/format-1.cast"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var renderer = must(render.New(nil))

func sample(t *testing.T) *Recording {
	r := must(Open(samplePath))
	t.Cleanup(r.Close)
	return r
}

func fromText(text string) (*Recording, error) {
	return read(strings.NewReader(text), int64(len(text)))
}

// sceneOf and frameOf are what a video shows at a time of its own, made from nothing.
func sceneOf(r *Recording, at time.Duration) scene {
	p := player{recording: r}
	defer p.close()
	at = must(r.edit()).source(at)
	return r.sceneAt(must(p.screenAt(at)), at)
}

func frameOf(r *Recording, at time.Duration) *image.RGBA {
	c := r.newCanvas(renderer)
	c.draw(sceneOf(r, at))
	return c.frame
}

func TestSample(t *testing.T) {
	r := sample(t)
	if length := must(r.edit()).length(); length != 5*time.Second || *r.Options.Pointer != usual || r.Beside("a.cast") != "a.gif" {
		t.Errorf("length %v, options %+v", length, r.Options)
	}
	for at, want := range map[time.Duration]string{
		0: "40x8 Start 00:00 ", 400: "40x8 Start 00:00 Ctrl+P,↓ ×2", 870: "40x8 Start 00:01 ↓ ×2", 1999: "40x8 Start 00:01 ", 2000: "50x10 Wider 00:02 ", 4500: "30x6 Wider 00:04 ",
	} {
		s := sceneOf(r, at*ms)
		if got := strings.Join([]string{s.screen.Size.String(), s.footer.caption, s.footer.timeCode, strings.Join(s.pills, ",")}, " "); got != want {
			t.Errorf("at %d ms: %q, want %q", at, got, want)
		}
	}
	first := frameOf(r, 0)
	for at, want := range map[image.Point]color.Color{{150, 10}: color.RGBA{200, 40, 40, 255}, {390, 150}: color.RGBA{255, 255, 255, 255}, {450, 10}: matte.C} {
		if got := first.At(at.X, at.Y); got != want {
			t.Errorf("the first frame has %v at %v, want %v", got, at, want)
		}
	}
}

func TestClips(t *testing.T) {
	for want, clips := range map[string][]Clip{
		"7s":                   nil,
		"2s":                   {{From: "Start", To: "Wider"}},
		"3s":                   {{From: "1s", To: "2.5s", Speed: 0.5}},
		"4s":                   {{From: "2s", To: "2s", Hold: Duration(4 * time.Second)}},
		"1s":                   {{From: "6s", To: "1h"}, {From: "1h"}},
		"1.5s":                 {{From: "00:01", To: "0:02.5"}},
		"leave nothing":        {{From: "1h"}},
		`come after "Wider"`:   {{From: "Wider", To: "Start"}},
		"are: Start; Wider":    {{To: "2"}},
		"speed must be":        {{Speed: -1}},
		"hold must be":         {{Hold: -1}},
		"at most 100 clips":    make([]Clip, 101),
		"at most 2 hours long": slices.Repeat([]Clip{{Speed: 0.01}}, 11),
	} {
		r := sample(t)
		r.Options.Clips = clips
		if e, err := r.edit(); err == nil && e.length().String() != want || err != nil && (len(want) == 2 || !strings.Contains(err.Error(), want)) {
			t.Errorf("%.2v: %v, %v; want %s", clips, e.length(), err, want)
		}
	}
}

// frames is an encoder that keeps only what the bands say has changed.
type frames struct {
	picture *image.RGBA
	see     func(tick int)
}

func (*frames) rate() int     { return gifRate }
func (*frames) finish() error { return nil }
func (f *frames) add(tick int, frame *image.RGBA, bands []image.Rectangle) error {
	for _, band := range bands {
		draw.Draw(f.picture, band, frame, band.Min, draw.Src)
	}
	f.see(tick)
	return nil
}

func TestOnlyChangesAreDrawn(t *testing.T) {
	r := sample(t)
	r.Options.Clips = []Clip{{From: "Wider"}, {To: "3s"}}
	c, count := r.newCanvas(renderer), 0
	out := &frames{picture: image.NewRGBA(c.frame.Rect)}
	out.see = func(tick int) {
		if count++; !bytes.Equal(out.picture.Pix, frameOf(r, time.Duration(tick)*time.Second/gifRate).Pix) {
			t.Errorf("frame %d differs from one that is drawn whole", tick)
		}
	}
	if err := r.play(t.Context(), must(r.edit()), c, out); err != nil || count < 20 || count > 8*gifRate/2 {
		t.Errorf("%d frames, %v", count, err)
	}
}

// distance is the mean difference of two pictures' bytes.
func distance(a, b []byte) float64 {
	sum := 0
	for i := range a {
		sum += int(max(a[i], b[i]) - min(a[i], b[i]))
	}
	return float64(sum) / float64(len(a))
}

func export(t *testing.T, r *Recording, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := r.Export(t.Context(), renderer, path); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestGIF(t *testing.T) {
	t.Setenv("PATH", "")
	r := sample(t)
	file := must(gif.DecodeAll(bytes.NewReader(must(os.ReadFile(export(t, r, "a.GIF"))))))
	picture, at := image.NewRGBA(image.Rect(0, 0, file.Config.Width, file.Config.Height)), time.Duration(0)
	for i, frame := range file.Image {
		draw.Draw(picture, frame.Rect, frame, frame.Rect.Min, draw.Over)
		if d := distance(picture.Pix, frameOf(r, at).Pix); d > 0.02 {
			t.Errorf("the frame at %v is off by %v", at, d)
		}
		at += time.Duration(file.Delay[i]) * 10 * ms
	}
	if at != 5*time.Second || file.LoopCount != 0 {
		t.Errorf("it lasts %v, and its loop count is %d", at, file.LoopCount)
	}
}

func TestManyColors(t *testing.T) {
	const rare = 0xff0000ff
	counts := map[uint32]int{rare: 1}
	for i := range uint32(4096) {
		counts[0xff000000|i<<8] = 100
	}
	palette, indexes := quantize(counts)
	if len(palette) > 256 || palette[indexes[rare]] != (color.RGBA{255, 0, 0, 255}) {
		t.Errorf("%d colours, and red is %v", len(palette), palette[indexes[rare]])
	}
}

func TestMP4(t *testing.T) {
	r := sample(t)
	path := export(t, r, "-a: b%d.mp4")
	probed := must(exec.Command("ffprobe", "-v", "error", "-of", "csv=p=0", "-show_entries", "stream=codec_name,width,height,pix_fmt,duration:format=duration", path).Output())
	if want := "h264,500,240,yuv420p,5.000000\n5.000000\n"; string(probed) != want {
		t.Errorf("ffprobe says %q, want %q", probed, want)
	}
	const size = 500 * 240 * 4
	pixels := must(exec.Command("ffmpeg", "-v", "error", "-i", path, "-vf", "fps=30", "-sws_flags", "accurate_rnd+full_chroma_int", "-f", "rawvideo", "-pix_fmt", "rgba", "-").Output())
	if len(pixels) != 150*size {
		t.Fatalf("it plays as %d frames, want 150", len(pixels)/size)
	}
	for _, tick := range []int{0, 20, 59, 60, 119, 120, 149} {
		if d := distance(pixels[tick*size:][:size], frameOf(r, time.Duration(tick)*time.Second/mp4Rate).Pix); d > 1.5 {
			t.Errorf("frame %d is off by %v", tick, d)
		}
	}
	if red := pixels[4*(10*500+150):][:3]; distance(red, []byte{200, 40, 40}) > 3 {
		t.Errorf("red has become %v", red)
	}
}

func TestFailedExportLeavesNothing(t *testing.T) {
	folder := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, name := range []string{"a.gif", "a.mp4", "a.cast"} {
		if err := sample(t).Export(ctx, renderer, filepath.Join(folder, name)); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	if left := must(os.ReadDir(folder)); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func FuzzExport(f *testing.F) {
	f.Add(string(must(os.ReadFile(samplePath))))
	f.Add(`{"version":2,"width":1,"height":1,"drive":{"video":{"keys":true,"pointer":{}}}}` + "\n" + `[0,"m","\u0301日\u0000"][0,"k","+"][0,"p","down 999 999"][0,"o","日"]`)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := fromText(text)
		if err != nil {
			return
		}
		e, err := r.edit()
		if err != nil || e.length() > 20*time.Second || r.largest.Cols*r.largest.Rows > 5000 {
			return
		}
		c := r.newCanvas(renderer)
		out := newGIF(io.Discard, c.frame.Rect)
		if err := r.play(t.Context(), e, c, out); err != nil {
			t.Fatal(err)
		}
		if err := out.finish(); err != nil {
			t.Fatal(err)
		}
	})
}
