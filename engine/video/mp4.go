package video

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"os/exec"
	"strings"
	"syscall"

	"drive/engine/proc"
)

const (
	mp4Rate = 30
	// ivfFrameHeader is the bytes before each picture: its size and its tick.
	ivfFrameHeader = 12
	// One thread, no B-frames and a short look ahead keep ffmpeg small, and every frame's length exact.
	ffmpegArgs = "-v error -f ivf -probesize 32 -i pipe:0 -fps_mode passthrough -c:v libx264 -preset ultrafast -crf 20 -bf 0 -threads 1" +
		" -force_key_frames expr:gte(t,n_forced*10) -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -movflags +faststart -f mp4 -y"
)

// ErrNoFFmpeg is why there can be no MP4.
var ErrNoFFmpeg = errors.New(`an MP4 needs the program ffmpeg, which is not installed. Install it, as with "brew install ffmpeg" or "sudo apt install ffmpeg"`)

// Available is ErrNoFFmpeg if videos of this format cannot be made here.
func (f Format) Available() error {
	if _, err := exec.LookPath("ffmpeg"); err != nil && f != GIF {
		return ErrNoFFmpeg
	}
	return nil
}

// mp4 pipes raw pictures to ffmpeg as IVF, the simplest container that gives each a time.
type mp4 struct {
	ffmpeg *exec.Cmd
	input  io.WriteCloser
	stderr proc.Tail
	// packet is a frame header and then the picture, in planar YUV 4:2:0.
	packet []byte
}

func newMP4(ctx context.Context, path string, bounds image.Rectangle) (_ *mp4, err error) {
	m := &mp4{
		ffmpeg: exec.CommandContext(ctx, "ffmpeg", append(strings.Fields(ffmpegArgs), "file:"+path)...),
		packet: make([]byte, ivfFrameHeader+bounds.Dx()*bounds.Dy()*3/2),
	}
	// Ctrl+C is for drive to act on. If drive dies, the end of its input ends ffmpeg.
	m.ffmpeg.Stderr, m.ffmpeg.SysProcAttr = &m.stderr, &syscall.SysProcAttr{Setpgid: true}
	if m.input, err = m.ffmpeg.StdinPipe(); err != nil {
		return nil, err
	}
	if err := m.ffmpeg.Start(); err != nil {
		return nil, fmt.Errorf("ffmpeg does not start: %w", err)
	}
	header := append(make([]byte, 0, 32), "DKIF\x00\x00\x20\x00I420"...)
	header, _ = binary.Append(header, binary.LittleEndian, []uint16{uint16(bounds.Dx()), uint16(bounds.Dy())})
	header, _ = binary.Append(header, binary.LittleEndian, []uint32{mp4Rate, 1, 0, 0})
	_, _ = m.input.Write(header) // If this fails, so does the first frame.
	return m, nil
}

func (*mp4) rate() int { return mp4Rate }

func (m *mp4) add(tick int, frame *image.RGBA, bands []image.Rectangle) error {
	picture := m.packet[ivfFrameHeader:]
	binary.LittleEndian.PutUint32(m.packet, uint32(len(picture)))
	binary.LittleEndian.PutUint64(m.packet[4:], uint64(tick))
	for _, band := range bands {
		toYUV(picture, frame, band)
	}
	_, err := m.input.Write(m.packet)
	return err
}

func (m *mp4) finish() error {
	_ = m.input.Close()
	if err := m.ffmpeg.Wait(); err != nil {
		return fmt.Errorf("ffmpeg failed (%w). It must be version 5.1 or later, with libx264. The last that it printed:\n%s", err, m.stderr.LastLines(5))
	}
	return nil
}

// toYUV converts one band to BT.709 in the limited range, which is what players assume of MP4.
func toYUV(picture []byte, frame *image.RGBA, band image.Rectangle) {
	width, height := frame.Rect.Dx(), frame.Rect.Dy()
	blue, red := picture[width*height:], picture[width*height*5/4:]
	for y := band.Min.Y; y < band.Max.Y; y += 2 {
		upper, lower := frame.Pix[y*frame.Stride:][:4*width], frame.Pix[(y+1)*frame.Stride:][:4*width]
		luma, chroma := picture[y*width:][:2*width], y/2*width/2
		var previous [2]uint64
		for x := 0; x < width; x += 2 {
			// Most of a screen is flat, so most blocks of four pixels are like the one before.
			block := [2]uint64{binary.LittleEndian.Uint64(upper[4*x:]), binary.LittleEndian.Uint64(lower[4*x:])}
			at := chroma + x/2
			if x > 0 && block == previous {
				luma[x], luma[x+1], luma[width+x], luma[width+x+1] = luma[x-2], luma[x-1], luma[width+x-2], luma[width+x-1]
				blue[at], red[at] = blue[at-1], red[at-1]
				continue
			}
			previous = block
			var sumR, sumG, sumB int
			for i := range 4 {
				pixel := block[i/2] >> (i % 2 * 32)
				r, g, b := int(uint8(pixel)), int(uint8(pixel>>8)), int(uint8(pixel>>16))
				luma[i/2*width+x+i%2] = uint8(16 + (11966*r+40254*g+4064*b+1<<15)>>16)
				sumR, sumG, sumB = sumR+r, sumG+g, sumB+b
			}
			blue[at] = uint8(128 + (-6596*sumR-22188*sumG+28784*sumB+1<<17)>>18)
			red[at] = uint8(128 + (28784*sumR-26145*sumG-2639*sumB+1<<17)>>18)
		}
	}
}
