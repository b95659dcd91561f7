package report

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"drive/engine/events"
)

// browser is one tab of headless Chromium.
type browser struct {
	*testing.T
	ctx context.Context
}

func startChromium(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("chromium is not on PATH")
	}
	must(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.StartTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	must(t, chromedp.Do(ctx, chromedp.EmulateViewport(1400, 1000)))
	return ctx
}

// open shows a report, and fails the test on any error in the page.
func (b browser) open(summary Summary, results ...events.Result) {
	b.Helper()
	path := write(b, NewHTML, summary, results...)
	must(b, os.Rename(path, path+".html"))
	b.do(chromedp.Navigate("file://" + path + ".html"))
	b.eval(`window.problems = [];
		for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) addEventListener(type, (e) => problems.push(type + " " + (e.message ?? e.reason ?? e.violatedDirective)));
		window.all = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
		window.texts = (selector) => all(selector).map((element) => element.textContent).join("|");
		window.pixel = (canvas, x, y) => canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3).join();`)
	b.Cleanup(func() { b.await(`problems.join()`, "") })
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	must(b, chromedp.Do(b.ctx, actions...))
}

func (b browser) eval(script string) {
	b.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script+"; true"))
	must(b, err)
}

func (b browser) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// await waits until an expression gives want.
func (b browser) await(expression, want string) {
	b.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](fmt.Sprintf(`(async () => {
		for (const end = Date.now() + 30000; ; await new Promise(requestAnimationFrame)) {
			let got;
			try { got = String(%s) } catch (error) { got = String(error) }
			if (got === %q || Date.now() > end) return got;
		}
	})()`, expression, want), chromedp.EvalAwaitPromise))
	must(b, err)
	if got != want {
		b.Fatalf("%s\n got: %s\nwant: %s", expression, got, want)
	}
}

func TestPage(t *testing.T) {
	ctx := startChromium(t)
	for name, test := range map[string]func(browser){
		"results": testResults, "gallery": testGallery, "drawing": testDrawing, "hostile text": testHostileText, "laziness": testLaziness, "incomplete": testIncomplete, "video": testVideo,
	} {
		t.Run(name, func(t *testing.T) { test(browser{t, ctx}) })
	}
}

func testResults(b browser) {
	b.open(aRun, stored(b)...)
	b.await(`texts("h1")`, "2 of 7 scenarios failed, 1 flaky")
	b.await(`texts("summary .badge")`, "Failed|Failed|Flaky|Known failure|Passed|Passed|Skipped")
	b.await(`texts(".scenario[open] > summary b")`, "Answers with reasoning|Waits for text that never comes")
	b.await(`texts(".message").startsWith("scenarios/chat/answer.yaml:11:5: the screenshot")`, "true")
	b.await(`texts(".comparison figcaption")`, "Expected|Actual|Difference")
	b.await(`all(".step[aria-current=true] code")[0].textContent`, "screenshot: answer")

	b.click("#filters .good")
	b.await(`texts("summary b")`, "Draws boxes|Asks before it deploys")
	b.do(chromedp.SendKeys(chromedp.CSS("#search"), "PERMISSION tools"))
	b.await(`texts("summary b")`, "Asks before it deploys")
	b.click(".scenario:not([hidden]) > summary")
	b.await(`texts(".stage .text").includes("Production is live.")`, "true")
	b.click(".scenario:not([hidden]) .step:nth-child(3)")
	b.do(chromedp.KeyEvent(kb.ArrowDown))
	b.await(`texts(".step[aria-current=true] code")`, "waitFor: Allow once")
	b.await(`["Allow once", "Production is live."].map((text) => texts(".stage .text").includes(text))`, "true,false")
	b.eval(`all(".body > div > .fold").forEach((fold) => fold.open = true)`)
	b.await(`["Deploy production", "Calls the tool shell", "The call of shell succeeded", "deployed in 3s", "log of server"].filter((text) => !texts(".fold").includes(text))`, "")

	b.do(chromedp.SendKeys(chromedp.CSS("#search"), " absent"))
	b.await(`texts("#nothing")`, "Nothing fits this search and filter.")
}

func testGallery(b browser) {
	b.open(aRun, stored(b)...)
	b.click("#show-gallery")
	b.await(`texts("#gallery h2, #gallery h3")`, "scenarios/chat/|answer · Failed|scenarios/programs/|boxes|scenarios/tools/|asking|done")
	b.click("#gallery .enlarge")
	b.do(chromedp.KeyEvent(kb.ArrowRight))
	b.await(`texts("#viewer-title")`, "Draws boxes: boxes")
	b.await(`getSelection().selectAllChildren(all("dialog .text")[0]) ?? getSelection().toString().split("\n")[1]`, "│你│é │ ║  ║ <script>")
	b.click("#viewer-close")
	b.click("#gallery section:last-child .link")
	b.await(`texts(".scenario.good[open] > summary b")`, "Asks before it deploys")
}

func testDrawing(b browser) {
	const row = "\x1b[38;2;0;255;0m───█\x1b[48;2;0;0;255m你\x1b[49m█"
	actual := screenOf(b, 10, 2, row+"\r\nab")
	b.open(aRun, events.Result{Status: events.Failed, Events: []events.Event{
		{Begin: &events.Step{Number: 1}},
		{Golden: &events.Golden{Status: events.Mismatched, Actual: actual, Expected: screenOf(b, 10, 2, row+"\r\nax")}},
		{End: &events.StepEnd{Number: 1, Screen: actual}},
		{Begin: &events.Step{Number: 2}},
		{End: &events.StepEnd{Number: 2}},
	}})
	// A cell is 20 by 40 pixels on the stage, and 10 by 20 in a comparison.
	b.await(`new Set(Array.from({length: 80}, (_, x) => pixel(all(".stage canvas")[0], x, 18))).values().toArray()`, "0,255,0")
	b.await(`[79, 80, 119, 120, 139, 140].map((x) => pixel(all(".stage canvas")[0], x, 0)).join(" ")`, "0,255,0 0,0,255 0,0,255 0,255,0 0,255,0 10,10,10")
	b.await(`[0, 10, 19, 20].map((x) => pixel(all(".comparison canvas")[2], x, 20) === "255,32,96")`, "false,true,true,false")
}

func testHostileText(b browser) {
	b.open(aRun, hostileResults(b)...)
	b.await(`(all("details").forEach((details) => details.open = true), all(".body:empty")[0]?.scrollIntoView(), all(".body:empty, .fold:not(:has(> div))").length)`, "0")
	b.await(`["summary b", ".message", ".step code", ".event pre", ".fold pre", ".command"].filter((selector) => !texts(selector).includes("</script><img src=x onerror="))`, "")
	b.await(`texts(".stage .text").includes("</script><img src=x onerror=")`, "true")
	b.await(`/[\0\x1b\u202e]/.test(document.querySelector("main").textContent)`, "false")
	b.click("#show-gallery")
	b.await(`all("#gallery figure").length`, "6")
	b.await(`[document.querySelectorAll("img").length, document.scripts.length, document.title]`, "0,3,1 of 6 scenarios failed, 1 flaky · drive")

	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	b.eval(fmt.Sprintf(`fetch(%q).catch(() => {})`, server.URL))
	b.await(`problems.pop()`, "securitypolicyviolation connect-src")
	if requests.Load() > 0 {
		b.Error("the page reached a server")
	}
}

func testLaziness(b browser) {
	results := stored(b)
	b.open(aRun, slices.Repeat(results[:1], 300)...)
	b.await(`[all(".scenario[open]").length, all("canvas").length > 0, all(".body:empty").length > 290]`, "300,true,true")
	b.click("#show-gallery")
	b.await(`all("#gallery figure:first-child canvas").length`, "1")
	b.eval(`scrollTo(0, document.body.scrollHeight)`)
	b.await(`[all("#gallery figure:first-child canvas").length, all("#gallery figure:last-child canvas").length, all("canvas").length < 30]`, "0,1,true")
}

func testVideo(b browser) {
	video := filepath.Join(b.TempDir(), "a b#1", "tui-main.mp4")
	b.open(aRun, events.Result{Status: events.Failed, Artifacts: []events.Artifact{{Kind: events.Recording, Path: "a.cast"}, {Kind: events.Video, Path: video}}, Events: []events.Event{
		{At: 1500, Begin: &events.Step{Number: 1, Text: "mark: Allow <b>it"}}, {At: 1500, End: &events.StepEnd{Number: 1}},
		{At: 1500, Begin: &events.Step{Number: 2, Text: "type: mark: no"}},
	}})
	b.await(`texts(".step.mark b, .step.mark .time")`, "Allow <b>it|at 1.5 s")
	b.await(`all("a").map((a) => a.protocol + decodeURIComponent(a.pathname))`, "file:"+video)
}

func testIncomplete(b browser) {
	b.open(Summary{Interrupted: true}, events.Result{Name: "a", Status: events.Passed})
	b.await(`[texts("h1"), all("#incomplete").length]`, "The run is incomplete,1")
}
