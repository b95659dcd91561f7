package worker

import (
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func receiveAll(in io.Reader) (prompts []string, reported string) {
	var out strings.Builder
	var box inbox
	(&wire{out: &out, verbose: io.Discard}).receive(in, box.put)
	return box.prompts, out.String()
}

const goodLine = `{"type":"task","content":" a\nb "}`

func TestBadLinesAreSkipped(t *testing.T) {
	for line, want := range map[string]string{
		`{"type":"task"`: "not JSON", `[]`: "not JSON", `{"type":"task","content":1}`: "not JSON", goodLine + goodLine: "not JSON",
		`null`: "must be", `{"type":"result","content":"a"}`: "must be", `{"type":"task","content":" "}`: "has no",
		"{\"type\":\"task\",\"content\":\"\xe9\"}": "not UTF-8",
	} {
		prompts, reported := receiveAll(strings.NewReader("\ufeff" + goodLine + "\r\n\r\n" + line + "\n" + goodLine))
		if !slices.Equal(prompts, []string{" a\nb ", " a\nb "}) || strings.Count(reported, "\n") != 1 || !strings.Contains(reported, want) || !strings.Contains(reported, `"line":3`) {
			t.Errorf("%s gave %q and %s", line, prompts, reported)
		}
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestInputTakesBoundedMemory(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	prompts, reported := receiveAll(io.MultiReader(io.LimitReader(zeros{}, 500<<20), strings.NewReader("\n"+goodLine)))
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 4*maxLine || len(prompts) != 1 || !strings.Contains(reported, "longer than 1 MB") {
		t.Errorf("a line of 500 MB took %d bytes, and gave %q and %s", used, prompts, reported)
	}
	prompts, reported = receiveAll(strings.NewReader(strings.Repeat(`{"type":"task","content":"`+strings.Repeat("x", 1e6)+"\"}\n", 17)))
	if len(prompts) != 16 || !strings.Contains(reported, "line 17 is skipped: 16 MB") {
		t.Errorf("17 MB of tasks gave %d and %s", len(prompts), reported)
	}
}
