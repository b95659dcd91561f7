package render

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rivo/uniseg"
	"golang.org/x/image/font/gofont/goregular"

	"drive/engine/terminal"
)

// openCodeSymbols are those in the interface code of OpenCode 1 and 2.
const openCodeSymbols = "·×‑–—‘’“”•…‹›←↑→↓↳↵↻⇆−∗√≈≠≡≤≥⊙⋯⇧⌕⌘⌥⎇⏺▧▲►◀◧◨◰◱◲◳☐☒✔✖➜⬒⬓─│┃├┤┬┴╹╿▀▄█▌■□▣▪▫△▶▸▼▾◆◇◈◉○◍◎●◐◑◒◓◔◜◝◞◟◴◵◶◷⚙⚠✓✕✗✱❯⟳⦿⬖⬝⬥⬩⬪⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"

func rowOf(text string, style terminal.Style) terminal.Row {
	var row terminal.Row
	for clusters := uniseg.NewGraphemes(text); clusters.Next(); {
		row = append(row, terminal.Cell{Text: clusters.Str(), Width: clusters.Width(), Style: style})
		if clusters.Width() == 2 {
			row = append(row, terminal.Cell{Style: style})
		}
	}
	return row
}

func screenOf(style terminal.Style, lines ...string) *terminal.Screen {
	s := &terminal.Screen{Size: terminal.Size{Rows: len(lines)}}
	for _, line := range lines {
		s.Size.Cols = max(s.Size.Cols, uniseg.StringWidth(line))
	}
	for _, line := range lines {
		s.Rows = append(s.Rows, rowOf(line+strings.Repeat(" ", s.Size.Cols-uniseg.StringWidth(line)), style))
	}
	return s
}

func plain(lines ...string) *terminal.Screen { return screenOf(terminal.Style{}, lines...) }

// builtInOnly draws the same on every machine.
func builtInOnly(t testing.TB, files ...string) *Renderer {
	t.Helper()
	r, err := New(files)
	if err != nil {
		t.Fatal(err)
	}
	r.fonts.installed = func() []lazyTypeface { return nil }
	return r
}

func same(a, b *image.RGBA) bool { return a.Rect == b.Rect && bytes.Equal(a.Pix, b.Pix) }

var ink, paper = terminal.Dark.Colors(terminal.Style{})

func TestEverySymbolOfOpenCodeShows(t *testing.T) {
	r := builtInOnly(t)
	for _, attrs := range []terminal.Attr{0, terminal.Bold, terminal.Italic, terminal.Bold | terminal.Italic} {
		style := terminal.Style{Attrs: attrs}
		missing, empty := r.Image(screenOf(style, "\U0010fffd")), r.Image(screenOf(style, " "))
		if same(missing, empty) {
			t.Fatal("a character that no font has is not drawn")
		}
		for _, symbol := range openCodeSymbols {
			if img := r.Image(screenOf(style, string(symbol))); same(img, missing) || same(img, empty) {
				t.Errorf("%c (%U) does not show with attributes %d", symbol, symbol, attrs)
			}
		}
	}
}

func TestEachStyleLooksDifferent(t *testing.T) {
	r := builtInOnly(t)
	for _, text := range []string{"a", "⟳"} {
		seen := map[string]terminal.Attr{}
		for _, attrs := range []terminal.Attr{0, terminal.Bold, terminal.Dim, terminal.Italic, terminal.Bold | terminal.Italic,
			terminal.Underline, terminal.Strike, terminal.Inverse, terminal.Hidden} {
			picture := string(r.Image(screenOf(terminal.Style{Attrs: attrs}, text)).Pix)
			if other, taken := seen[picture]; taken {
				t.Errorf("%s looks the same with attributes %d and %d", text, other, attrs)
			}
			seen[picture] = attrs
		}
	}
	if !same(r.Image(screenOf(terminal.Style{Attrs: terminal.Hidden | terminal.Underline}, "a")), r.Image(plain(" "))) {
		t.Error("hidden text shows")
	}
	if same(r.Image(plain("x\u0301")), r.Image(plain("x"))) || !same(r.Image(plain("e\u0301")), r.Image(plain("é"))) {
		t.Error("a combining accent is not drawn on its letter")
	}
}

// regions counts the areas of one colour whose pixels touch side by side.
func regions(img *image.RGBA, of color.RGBA) int {
	seen := map[image.Point]bool{}
	var flood func(p image.Point) bool
	flood = func(p image.Point) bool {
		if seen[p] || img.RGBAAt(p.X, p.Y) != of {
			return false
		}
		seen[p] = true
		for _, step := range []image.Point{{0, 1}, {1, 0}, {0, -1}, {-1, 0}} {
			flood(p.Add(step))
		}
		return true
	}
	count := 0
	for i := range img.Rect.Dx() * img.Rect.Dy() {
		if flood(image.Pt(i%img.Rect.Dx(), i/img.Rect.Dx())) {
			count++
		}
	}
	return count
}

func TestLinesAndBlocksJoin(t *testing.T) {
	r := builtInOnly(t)
	for _, c := range []struct {
		lines        []string
		inks, papers int
	}{
		{[]string{"┌─┬┐", "├─┼┤", "└─┴┘"}, 1, 5},
		{[]string{"┏━┳┓", "┣━╋┫", "┗━┻┛"}, 1, 5},
		{[]string{"╔═╦╗", "╠═╬╣", "╚═╩╝"}, 5, 6},
		{[]string{"╔╤╗", "╟┼╢", "╚╧╝"}, 2, 6},
		{[]string{"╻", "┃", "╿", "╵"}, 1, 1},
		{[]string{"▗▄▖", "▐█▌", "▝▀▘"}, 1, 1},
		{[]string{"██", "██"}, 1, 0},
		{[]string{"┄┄"}, 6, 1},
	} {
		img := r.Image(plain(c.lines...))
		if inks, papers := regions(img, ink), regions(img, paper); inks != c.inks || papers != c.papers {
			t.Errorf("%q has %d inked and %d empty areas, want %d and %d", c.lines, inks, papers, c.inks, c.papers)
		}
	}
	if papers := regions(r.Image(plain("╭─╮", "│ │", "╰─╯")), paper); papers != 2 {
		t.Errorf("a rounded box leaves %d empty areas, want its inside and its outside", papers)
	}
}

func TestEveryShapeIsItsOwn(t *testing.T) {
	r := builtInOnly(t)
	seen := map[string]rune{string(r.Image(plain(" ")).Pix): ' '}
	for _, bounds := range [][2]rune{{'─', '▟'}, {'⠁', '⣿'}} {
		for c := bounds[0]; c <= bounds[1]; c++ {
			picture := string(r.Image(plain(string(c))).Pix)
			if other, taken := seen[picture]; taken {
				t.Errorf("%c looks like %q", c, other)
			}
			seen[picture] = c
		}
	}
}

func TestDrawRowRepaintsItsRowAlone(t *testing.T) {
	r := builtInOnly(t)
	style := terminal.Style{Attrs: terminal.Italic}
	img, after := r.Image(screenOf(style, "gjÅ█", "WÅg漢", "ÅÉ│█")), screenOf(style, "gjÅ█", "Å j│ ", "ÅÉ│█")
	r.DrawRow(img, after, 1)
	if !same(img, r.Image(after)) {
		t.Error("redrawing the changed row differs from drawing the whole screen")
	}
}

func TestConcurrentUse(t *testing.T) {
	r, s := builtInOnly(t), plain(openCodeSymbols)
	want := builtInOnly(t).Image(s)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if !same(r.Image(s), want) {
				t.Error("a picture drawn alongside others differs")
			}
		})
	}
	group.Wait()
}

func TestDifferenceFramesChangedCells(t *testing.T) {
	expected, actual := plain("ab 漢e", "      "), plain("aX 字e ")
	actual.Rows[0][2].Style = terminal.Style{FG: terminal.Palette(1), Attrs: terminal.Bold}
	img := builtInOnly(t).Difference(expected, actual)
	if img.Rect != pixels(0, 0, 7, 2) {
		t.Fatalf("the picture covers %v", img.Rect)
	}
	for y, want := range []string{".^.^^.^", "^^^^^^."} {
		var got strings.Builder
		for x := range want {
			c := img.RGBAAt(x*CellWidth+CellWidth/2, y*CellHeight+1)
			got.WriteString(map[bool]string{true: "^", false: "."}[c.R > c.G])
		}
		if got.String() != want {
			t.Errorf("row %d is marked %s, want %s", y, got.String(), want)
		}
	}
}

func TestNamedFonts(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string][]byte{"go.ttf": goregular.TTF, "cut.ttf": goregular.TTF[:100], "empty.ttf": nil} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	named, usual := builtInOnly(t, filepath.Join(dir, "go.ttf")), builtInOnly(t)
	if same(named.Image(plain("a")), usual.Image(plain("a"))) {
		t.Error("the named font does not come first")
	}
	if !same(named.Image(plain("⟳")), usual.Image(plain("⟳"))) {
		t.Error("what the named font lacks does not come from the built-in ones")
	}
	for name, want := range map[string]string{"cut.ttf": "is not a font", "empty.ttf": "is not a font", "absent.ttf": "there is no font file", "": "is not a file"} {
		path := filepath.Join(dir, name)
		if _, err := New([]string{path}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("font %q: got %v, want its path and %q", name, err, want)
		}
	}
}

func TestInstalledFonts(t *testing.T) {
	r, _ := New(nil)
	for file, text := range map[string]string{"NotoSansCJK-Regular.ttc": "漢", "NotoColorEmoji.ttf": "🚀"} {
		t.Run(file, func(t *testing.T) {
			if found, _ := filepath.Glob("/usr/share/fonts/*/*/" + file); found == nil {
				t.Skip("the font is not installed")
			}
			if img := r.Image(plain(text)); same(img, builtInOnly(t).Image(plain(text))) || same(img, r.Image(plain("  "))) {
				t.Errorf("%s does not show", text)
			}
		})
	}
}

func TestPNGKeepsEveryPixel(t *testing.T) {
	r := builtInOnly(t)
	for _, colors := range []int{1, 255, 256, 257, 300} {
		// The second row differs from the first in its last cell only.
		s := plain(strings.Repeat(" ", colors), strings.Repeat(" ", colors))
		for x := range colors {
			s.Rows[0][x].Style.BG = terminal.RGB(uint8(x), uint8(x>>8), 0)
		}
		copy(s.Rows[1], s.Rows[0])
		s.Rows[1][colors-1] = s.Rows[0][0]
		img, path := r.Image(s), filepath.Join(t.TempDir(), "new", "screen.png")
		if err := WritePNG(path, img); err != nil {
			t.Fatal(err)
		}
		content, _ := os.ReadFile(path)
		decoded, err := png.Decode(bytes.NewReader(content))
		if err != nil {
			t.Fatal(err)
		}
		got := image.NewRGBA(decoded.Bounds())
		draw.Draw(got, got.Rect, decoded, image.Point{}, draw.Src)
		if !same(got, img) {
			t.Errorf("a picture of %d colours changed when saved", colors)
		}
	}
}

// BenchmarkScreenshot draws and saves a 100x30 screen that is full of text.
func BenchmarkScreenshot(b *testing.B) {
	s := &terminal.Screen{Size: terminal.Size{Cols: 100, Rows: 30}}
	text := strings.Repeat("The quick brown fox jumps over the lazy dog, 12 times. ", 4)
	for y := range s.Size.Rows {
		s.Rows = append(s.Rows, rowOf(text[y:y+100], terminal.Style{FG: terminal.Palette(uint8(9 + y%7))}))
	}
	r, path := builtInOnly(b), filepath.Join(b.TempDir(), "screen.png")
	for b.Loop() {
		if err := WritePNG(path, r.Image(s)); err != nil {
			b.Fatal(err)
		}
	}
}
