package video

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"drive/engine/cast"
	"drive/engine/terminal"
)

// busyMinute is an agent that never pauses, at 100x30: 30 words a second in several colours,
// which scroll the screen, below them a spinner, and every two seconds a key, a click and a mark.
func busyMinute(path string) {
	w := must(cast.Create(path, cast.NewHeader(terminal.Size{Cols: 100, Rows: 30}, terminal.Dark)))
	defer w.Close()
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("the function returns an error when its configuration file src/index.ts cannot be read, so I will add `try` and a test.")
	w.Put(cast.Event{Code: cast.Output, Data: "\x1b[1;27r\x1b[27;1H"})
	for tick := range 59 * 30 {
		put := func(code cast.Code, format string, args ...any) {
			w.Put(cast.Event{At: time.Duration(tick) * time.Second / 30, Code: code, Data: fmt.Sprintf(format, args...)})
		}
		put(cast.Output, "\x1b[?2026h\x1b[38;5;%dm%s \x1b7\x1b[29;3H%c working\x1b8\x1b[?2026l", []int{255, 255, 255, 75, 215, 114}[random.IntN(6)], words[random.IntN(len(words))], '⠋'+rune(tick/3%8))
		if x, y := random.IntN(100), random.IntN(30); tick%60 == 0 {
			put(cast.Key, "ctrl+p")
			put(cast.Pointer, "down %d %d", x, y)
			put(cast.Pointer, "up %d %d", x, y)
			put(cast.Mark, "Part %d", tick/60)
		}
	}
}

// BenchmarkMinute counts ffmpeg's CPU time and memory with its own. The peak is the process's, so run one format at a time.
func BenchmarkMinute(b *testing.B) {
	usage := func() (cpu time.Duration, peak float64) {
		for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
			var u syscall.Rusage
			_ = syscall.Getrusage(who, &u)
			cpu, peak = cpu+time.Duration(u.Utime.Nano()+u.Stime.Nano()), peak+float64(u.Maxrss)
		}
		if runtime.GOOS == "linux" {
			peak *= 1024
		}
		return cpu, peak
	}
	source := filepath.Join(b.TempDir(), "minute.cast")
	busyMinute(source)
	for _, format := range []Format{GIF, MP4} {
		b.Run(string(format), func(b *testing.B) {
			path := source + "." + string(format)
			before, _ := usage()
			for b.Loop() {
				r := must(Open(source))
				r.Options = Options{Keys: true, Pointer: &usual}
				if err := r.Export(b.Context(), renderer, path); err != nil {
					b.Fatal(err)
				}
				r.Close()
			}
			cpu, peak := usage()
			b.ReportMetric((cpu-before).Seconds()/float64(b.N), "cpu-s/op")
			b.ReportMetric(peak/1e6, "peak-MB")
			b.ReportMetric(float64(must(os.Stat(path)).Size())/1e6, "file-MB")
		})
	}
}
