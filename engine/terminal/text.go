package terminal

import (
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// maxClusterBytes bounds a cell's text; further combining marks are dropped.
const maxClusterBytes = 128

const (
	softHyphen                  = '\u00ad'
	firstSkinTone, lastSkinTone = '\U0001f3fb', '\U0001f3ff'
)

// printed is the cluster that was written last.
type printed struct {
	cluster
	x    int
	open bool // the cursor has not moved since, so the cluster can still grow
}

// charsets tells which of G0 and G1 draw lines, and which is in use.
type charsets struct {
	drawsLines [2]bool
	active     int
}

// lineDrawing is the DEC special graphics set, from '_' to '~'.
var lineDrawing = []rune(" ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·")

func (e *Emulator) printASCII(text []byte) {
	drawsLines := e.charsets.drawsLines[e.charsets.active]
	if drawsLines || e.insert {
		for _, b := range text {
			if drawsLines && b >= '_' {
				e.print(cluster{string(lineDrawing[b-'_']), 1})
			} else {
				e.print(cluster{asciiText(b), 1})
			}
		}
		return
	}
	e.grid.use(e.pen)
	for len(text) > 0 {
		x := e.nextColumn()
		n := min(len(text), e.grid.size.Cols-x)
		e.grid.put(text[:n])
		e.last = printed{cluster{asciiText(text[n-1]), 1}, x + n - 1, true}
		text = text[n:]
	}
}

// nextColumn is where the next character lands.
func (e *Emulator) nextColumn() int {
	if e.grid.wrapsNext() {
		return 0
	}
	x, _ := e.grid.position()
	return x
}

// printRune writes a rune beyond ASCII at once, and writes its cluster again
// if a later rune extends it, so no split of the output changes the result.
func (e *Emulator) printRune(r rune) {
	if unicode.IsControl(r) {
		return
	}
	text := string(r)
	if e.last.open {
		joined := e.last.text + text
		if first, _ := ansi.FirstGraphemeCluster(joined, ansi.GraphemeWidth); first == joined {
			e.extendLast(joined)
			return
		}
	}
	if width := clusterWidth(text); width > 0 {
		e.print(cluster{text, width})
	}
}

// clusterWidth is 0, 1 or 2: the cells that OpenCode's renderer gives a cluster.
// uniseg's widths differ from those for keycaps, Indic vowels and recent emoji.
func clusterWidth(text string) int {
	if r, size := utf8.DecodeRuneInString(text); size == len(text) && (r == softHyphen || unicode.Is(unicode.Regional_Indicator, r)) {
		return 1
	}
	letters := 0
	for _, r := range text {
		if unicode.Is(unicode.Lo, r) {
			letters++
		}
		if letters == 2 || r >= firstSkinTone && r <= lastSkinTone {
			return 2
		}
	}
	_, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
	return min(width, 2)
}

func (e *Emulator) extendLast(text string) {
	if len(text) > maxClusterBytes {
		return
	}
	e.grid.csi('G', e.last.x+1)
	if e.insert {
		e.editRow('P', e.last.width)
	}
	e.print(cluster{text, max(e.last.width, clusterWidth(text))})
}

func (e *Emulator) print(c cluster) {
	g := e.grid
	g.use(e.pen)
	if e.nextColumn()+c.width > g.size.Cols {
		if c.width > g.size.Cols || !g.autoWrap() {
			e.last.open = false
			return
		}
		g.put([]byte{' '})
	}
	x := e.nextColumn()
	if e.insert {
		if g.wrapsNext() {
			e.index()
			g.send("\r")
			g.use(e.pen)
		}
		g.csi('@', c.width)
	}
	g.putCluster(c)
	e.last = printed{c, x, true}
}

// repeat is REP. Beyond one screenful, whole lines would only scroll past.
func (e *Emulator) repeat(count int) {
	c, size := e.last.cluster, e.grid.size
	if c.width == 0 {
		return
	}
	perLine := max(size.Cols/c.width, 1)
	if screenful := perLine * (size.Rows + 1); count > screenful {
		count = screenful + count%perLine
	}
	for range count {
		e.print(c)
	}
}
