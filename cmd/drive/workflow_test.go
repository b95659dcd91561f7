package main

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"drive/cmd/drive/internal/hometest"
	"drive/engine/proc"
)

// collect writes the spans of the newest trace, each as "service: name < parent".
func collect(ts *testscript.TestScript, args []string) {
	var mu sync.Mutex
	file, spans := ts.MkAbs(args[0]), map[string]*tracepb.Span{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		var export collector.ExportTraceServiceRequest
		if body, err := io.ReadAll(r.Body); err != nil || proto.Unmarshal(body, &export) != nil {
			http.Error(w, "this is not OTLP", http.StatusBadRequest)
			return
		}
		var service, trace string
		for _, resource := range export.ResourceSpans {
			service = resource.Resource.Attributes[0].Value.GetStringValue()
			for _, span := range resource.ScopeSpans[0].Spans {
				spans[string(span.SpanId)], trace = span, string(span.TraceId)
			}
		}
		var lines []string
		for span := range maps.Values(spans) {
			if string(span.TraceId) == trace {
				lines = append(lines, fmt.Sprintf("%s: %s < %s%s\n", service, span.Name, spans[string(span.ParentSpanId)].GetName(), spanNotes(span)))
			}
		}
		slices.Sort(lines)
		_ = os.WriteFile(file, []byte(strings.Join(lines, "")), 0o644)
	}))
	ts.Defer(server.Close)
	ts.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", server.URL)
}

func spanNotes(span *tracepb.Span) (notes string) {
	numbers := map[string]int64{}
	for _, attribute := range span.Attributes {
		numbers[attribute.Key] = attribute.Value.GetIntValue()
	}
	if input := numbers["gen_ai.usage.input_tokens"]; input > 0 {
		notes += fmt.Sprintf(" tokens=%d/%d", input, numbers["gen_ai.usage.output_tokens"])
	}
	if span.Status.GetCode() == tracepb.Status_STATUS_CODE_ERROR {
		notes += " failed"
	}
	return notes
}

// openHome gives a test a user whose model does those steps.
func openHome(t testing.TB, variable, scenario string) *hometest.Home {
	t.Helper()
	file := filepath.Join(t.TempDir(), "user.yaml")
	if err := os.WriteFile(file, []byte("launch: manual\n"+scenario), 0o644); err != nil {
		t.Fatal(err)
	}
	home, err := hometest.Open(t.Context(), needOpenCode(t, variable), file)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(home.Close)
	return home
}

// BenchmarkWorkflow runs a pipeline of real agents, each with an answer of 4 kB. It reports
// drive's own peak memory, and the time for each agent without the server's start.
func BenchmarkWorkflow(b *testing.B) {
	for _, count := range []int{125, 500} {
		b.Run(fmt.Sprint(count, "agents"), func(b *testing.B) {
			home := openHome(b, openCode2, "steps:\n  - serve: "+strings.Repeat("All is well here. ", 230))
			workflow := fmt.Sprintf("steps:\n  - agent: Warm up\n  - writeFile: warm\n  - pipeline: {items: [%s], as: all, steps: [agent: 'Check ${{ index }}'], failFast: true}\noutput: ${{ all }}\n", strings.Repeat("x,", count))
			if err := home.Project().Write("many.yaml", []byte(workflow)); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				cmd := exec.CommandContext(b.Context(), "drive", "workflow", "run", "many.yaml")
				cmd.Dir, cmd.Env = string(home.Project()), home.Env()
				output, peak := outputAndPeakMemory(b, cmd)
				warm, err := os.Stat(filepath.Join(cmd.Dir, "warm"))
				if answers := strings.Count(output, `"All is well`); err != nil || answers != count {
					b.Fatalf("%d agents answered, want %d (%v)", answers, count, err)
				}
				b.ReportMetric(float64(time.Since(warm.ModTime()).Milliseconds())/float64(count), "ms/agent")
				b.ReportMetric(float64(peak)/1e6, "peak-MB")
			}
		})
	}
}

// outputAndPeakMemory samples the memory, since what the system reports at the end includes OpenCode's.
func outputAndPeakMemory(b *testing.B, cmd *exec.Cmd) (output string, peak int64) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for ticks := time.Tick(10 * time.Millisecond); ; {
		select {
		case <-ticks:
			peak = max(peak, proc.Memory(cmd.Process.Pid))
		case err := <-ended:
			if err != nil {
				b.Fatalf("%v\n%s", err, &stderr)
			}
			return stdout.String(), peak
		}
	}
}
