//go:build linux

package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"drive/engine/events"
	"drive/engine/find"
	"drive/engine/model"
	"drive/engine/opencode"
	"drive/engine/sandbox"
	"drive/engine/terminal"
	"drive/engine/tools"
	"drive/engine/wake"
)

const (
	answer    = "The value is 1."
	onePrompt = "steps:\n  - queue: " + answer + "\n  - submit: What is the value?\n  - waitFor: " + answer + "\n  - screenshot: answer\n"
)

func BenchmarkSuite(b *testing.B) {
	dir := suiteOf(b, 30, onePrompt, true)
	fresh, warm := measure(b, dir, "test", "-fresh", "-parallel", "1"), measure(b, dir, "test")
	b.ReportMetric(fresh.wall.Seconds(), "fresh-s")
	b.ReportMetric(warm.wall.Seconds(), "default-s")
	b.ReportMetric(warm.wall.Seconds()/fresh.wall.Seconds(), "default/fresh")
	b.ReportMetric(warm.own.Seconds(), "drive-cpu-s")
	b.ReportMetric((warm.total - warm.own).Seconds(), "opencode-cpu-s")
	b.ReportMetric(100*warm.own.Seconds()/warm.total.Seconds(), "drive-cpu-%")
	b.ReportMetric(warm.peak, "drive-MB")
	b.ReportMetric(warm.largest, "opencode-MB")
}

func BenchmarkLongSuite(b *testing.B) {
	run := func(count int) cost {
		return measure(b, suiteOf(b, count, onePrompt, true), "test", "-html", "report.html", "-json", "results.json")
	}
	short, long := run(30), run(300)
	b.ReportMetric(long.wall.Seconds(), "s")
	b.ReportMetric(short.peak, "drive-MB/30")
	b.ReportMetric(long.peak, "drive-MB/300")
	b.ReportMetric(long.largest, "opencode-MB")
}

func BenchmarkCheck(b *testing.B) {
	text, err := os.ReadFile("../../scenarios/permission.yaml")
	if err != nil {
		b.Fatal(err)
	}
	usual, tenfold := measure(b, suiteOf(b, 1000, string(text), false), "check"), measure(b, suiteOf(b, 10000, string(text), false), "check")
	b.ReportMetric(usual.wall.Seconds(), "s/1000-files")
	b.ReportMetric(tenfold.wall.Seconds()/usual.wall.Seconds(), "tenfold-time")
	b.ReportMetric(tenfold.peak/usual.peak, "tenfold-memory")
}

func BenchmarkProgram(b *testing.B) {
	const count = 100
	dir := suiteOf(b, count, "program: [cat]\nsteps:\n  - submit: Hello\n  - waitFor: {text: Hello, count: 2}\n  - screenshot\n", true)
	b.ReportMetric(measure(b, dir, "test").own.Seconds()*1000/count, "drive-cpu-ms/scenario")
}

// BenchmarkOneScenario takes turns between drive and the least that gets the same answer out of OpenCode.
func BenchmarkOneScenario(b *testing.B) {
	const rounds = 7
	dir := suiteOf(b, 1, onePrompt, true)
	install, err := opencode.Find(b.Context(), needOpenCode(b, openCode2), "")
	if err != nil {
		b.Fatal(err)
	}
	var driven, bare time.Duration
	var peak float64
	for range rounds {
		run := measure(b, dir, "test")
		driven, peak, bare = driven+run.wall, max(peak, run.peak), bare+startAndAnswer(b, install)
	}
	b.ReportMetric(driven.Seconds()/rounds, "drive-s")
	b.ReportMetric(bare.Seconds()/rounds, "bare-s")
	b.ReportMetric(driven.Seconds()/bare.Seconds(), "drive/bare")
	b.ReportMetric(peak, "drive-MB")
}

// startAndAnswer starts a server, then a TUI, and types a prompt. It stops the clock when the answer's text shows.
func startAndAnswer(b *testing.B, install *opencode.Install) time.Duration {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	var changed wake.Signal
	log, mux := events.NewLog(func(*events.Event) {}), http.NewServeMux()
	scripted := model.New(model.Options{Dialect: install.Line, Title: "Title", Changed: &changed, Log: log})
	scripted.Queue(&model.Rule{Parts: []model.Part{model.Text{Text: answer}}}, 1)
	mux.Handle("/chat/completions", scripted)
	tools.New(nil, install.Line, &changed, log).Mount(mux)
	listener := httptest.NewServer(mux)
	defer listener.Close()
	box, err := sandbox.New()
	check(err)
	defer box.Close()
	look, err := install.Configure(box, opencode.Settings{ModelURL: listener.URL, BridgeURL: listener.URL})
	check(err)
	env := append(box.Env(false), opencode.Env(box, "password", false)...)

	start := time.Now()
	server, err := install.Serve(box.Root, env)
	check(err)
	defer server.Kill()
	check(server.Listening(b.Context()))
	cmd := install.TUI(box.Project, env, "http://"+server.Address, "")
	cmd.Stderr = server.Log
	tui, err := terminal.Start(cmd, terminal.Options{Size: terminal.Size{Cols: 100, Rows: 30}, OnScreen: func(*terminal.Screen) { changed.Notify() }})
	check(err)
	defer tui.Close()
	screen := func() *terminal.Screen {
		now, _ := tui.Screen()
		return now
	}
	check(changed.Until(b.Context(), func() bool { return look.Ready(screen()) }))
	check(tui.Write([]byte("What is the value?\r")))
	check(changed.Until(b.Context(), func() bool { return find.Text(screen(), answer) != nil }))
	return time.Since(start)
}
