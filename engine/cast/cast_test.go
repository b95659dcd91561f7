package cast

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"drive/engine/terminal"
)

const header = `{"version":2,"width":10,"height":2}` + "\n"

func record(t *testing.T, write func(*Writer)) string {
	t.Helper()
	w, err := Create(filepath.Join(t.TempDir(), "a.cast"), NewHeader(terminal.Size{Cols: 10, Rows: 2}, terminal.Dark))
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	write(w)
	file, err := os.ReadFile(w.Path())
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

// play gives the data of all events, and the size that they leave.
func play(file string) (data string, size terminal.Size, err error) {
	h, events, err := Read(strings.NewReader(file))
	if err != nil {
		return "", size, err
	}
	emulator := terminal.NewEmulator(terminal.Size{Cols: h.Width, Rows: h.Height}, terminal.Dark, nil)
	for event, err := range events {
		if err != nil {
			return data, size, err
		}
		for frame := range event.Frames() {
			frame.Apply(emulator)
			data += frame.Data
		}
	}
	return data, emulator.Screen().Size, nil
}

func TestOutputMayBeSplitAnywhere(t *testing.T) {
	const text = "aé日🙂\x1b[?2026l\"<\n"
	for size := 1; size <= 5; size++ {
		file := record(t, func(w *Writer) {
			for piece := range slices.Chunk([]byte(text), size) {
				w.Output(piece)
			}
		})
		if got, _, err := play(file); got != text || err != nil {
			t.Errorf("pieces of %d: %q, %v", size, got, err)
		}
	}
}

func TestCutLastLineIsLeftOut(t *testing.T) {
	const whole, last = header + `[0.1,"o","one"]` + "\n", `[0.25,"o","é\u001b"]`
	for cut := range len(last) {
		if got, _, err := play(whole + last[:cut]); got != "one" || err != nil {
			t.Errorf("cut at %d: %q, %v", cut, got, err)
		}
	}
}

func TestLimit(t *testing.T) {
	file := record(t, func(w *Writer) {
		w.written = MaxBytes - 1
		w.Output([]byte("last"))
		if w.Extent().Cut {
			t.Error("it is cut before anything was lost")
		}
		w.Output([]byte("lost"))
		w.Output([]byte("lost too"))
		if !w.Extent().Cut {
			t.Error("it does not know that it is cut")
		}
	})
	if !strings.HasSuffix(file, `,"!",""]`+"\n") || strings.Count(file, `"!"`) != 1 {
		t.Errorf("it does not say once that it is cut: %s", file)
	}
	if got, _, err := play(file); got != "last" || err != nil {
		t.Errorf("%q, %v", got, err)
	}
}

var damaged = map[string]string{
	"":                                    "not a recording",
	`{"version":3}`:                       "not a recording",
	`{"version":2,"drive":{"version":2}}`: "a newer drive",
	`{"version":2}`:                       "size is 0x0",
	`{"version":2,"width":99999,"height":99999}`: "size is 99999x99999",
	header + "[0,\"o\",\"a\"]\nnonsense":         "line 3",
	header + `[1e300,"o",""]`:                    "line 2",
	header + `[-1,"o",""]`:                       "line 2",
	header + `null`:                              "line 2",
}

func TestDamage(t *testing.T) {
	for file, want := range damaged {
		if _, _, err := play(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", file, err, want)
		}
	}
}

func TestResize(t *testing.T) {
	for data, want := range map[string]terminal.Size{"30x4": {Cols: 30, Rows: 4}, "999999x999999": {Cols: 10, Rows: 2}, "-1x0": {Cols: 10, Rows: 2}, "big": {Cols: 10, Rows: 2}} {
		if _, got, err := play(record(t, func(w *Writer) { w.Add(Resize, data) })); got != want || err != nil {
			t.Errorf("%s: %v, %v", data, got, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for file := range damaged {
		f.Add(file)
	}
	f.Add(header + `[0,"o","日\u001b[2;9H本"]` + "\n" + `[1,"r","3x1"]` + "\n" + `[2,"r","9999999999x9"]`)
	f.Fuzz(func(t *testing.T, file string) {
		if _, size, err := play(file); err == nil && !playable(size.Cols, size.Rows) {
			t.Errorf("size %v", size)
		}
	})
}
