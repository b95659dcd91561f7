package terminal

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/hinshun/vt10x"
)

// Bits that vt10x sets in exported fields but does not name.
const (
	vtCursorWrapNext = 1 << 1
	vtCursorOrigin   = 1 << 2
)

// A vt10x cell holds printable ASCII as it is, and stand-ins for the rest.
const (
	padRune      = '\u00a0' // the right half of a wide cluster
	firstStandIn = 0x10000  // plus the cluster's number
)

// spareEntries is how far the tables may outgrow the cells before a sweep.
const spareEntries = 4096

// cluster is a grapheme cluster and the cells that it takes.
type cluster struct {
	text  string
	width int
}

// grid keeps the cells, the cursor and the margins in vt10x. A cell's rune
// stands for a cluster, and its foreground colour is the number of a style.
type grid struct {
	vt          vt10x.Terminal
	size        Size
	top, bottom int // the scrolling region, inclusive
	pen         Style
	styles      table[Style]
	clusters    table[cluster]
	sweepAt     int           // the number of table entries that starts a sweep
	hidden      []vt10x.Glyph // the main screen, while the alternate one shows
	dirty       []bool        // rows that may have changed since read
	command     []byte
	row         Row
}

func newGrid(size Size) *grid {
	g := &grid{vt: vt10x.New(vt10x.WithSize(size.Cols, size.Rows))}
	g.setSize(size)
	return g
}

func (g *grid) setSize(size Size) {
	g.size, g.top, g.bottom = size, 0, size.Rows-1
	g.dirty = make([]bool, size.Rows)
	g.row = make(Row, size.Cols)
	g.touchAll()
}

// resize returns how many rows left at the top to keep the cursor in view.
func (g *grid) resize(size Size) (lost int) {
	_, y := g.position()
	g.use(Style{})
	g.vt.Resize(size.Cols, size.Rows)
	g.setSize(size)
	return max(y-size.Rows+1, 0)
}

func (g *grid) write(p []byte) { _, _ = g.vt.Write(p) } // fails only on bad UTF-8

func (g *grid) send(sequence string) {
	g.command = append(g.command[:0], sequence...)
	g.write(g.command)
}

func (g *grid) csi(final byte, params ...int) {
	g.command = append(g.command[:0], "\x1b["...)
	for i, param := range params {
		if i > 0 {
			g.command = append(g.command, ';')
		}
		g.command = strconv.AppendInt(g.command, int64(param), 10)
	}
	g.command = append(g.command, final)
	g.write(g.command)
}

func (g *grid) setMode(number string, on bool) {
	if on {
		g.send("\x1b[?" + number + "h")
	} else {
		g.send("\x1b[?" + number + "l")
	}
}

func (g *grid) position() (x, y int) {
	cursor := g.vt.Cursor()
	return cursor.X, cursor.Y
}

func (g *grid) autoWrap() bool  { return g.vt.Mode()&vt10x.ModeWrap != 0 }
func (g *grid) alternate() bool { return g.vt.Mode()&vt10x.ModeAltScreen != 0 }
func (g *grid) origin() bool    { return g.vt.Cursor().State&vtCursorOrigin != 0 }

// wrapsNext tells whether the next character will start a new line.
func (g *grid) wrapsNext() bool { return g.vt.Cursor().State&vtCursorWrapNext != 0 && g.autoWrap() }

// homeRow is the row that the program calls the first.
func (g *grid) homeRow() int {
	if g.origin() {
		return g.top
	}
	return 0
}

func (g *grid) moveTo(x, y int) { g.csi('H', y-g.homeRow()+1, x+1) }

func (g *grid) setMargins(top, bottom int) {
	g.top, g.bottom = top, bottom
	g.csi('r', top+1, bottom+1)
}

// setAlternate switches screens. The alternate one always starts blank.
func (g *grid) setAlternate(on bool) {
	if on == g.alternate() {
		return
	}
	g.hidden = g.hidden[:0]
	if on {
		g.eachGlyph(func(glyph vt10x.Glyph) { g.hidden = append(g.hidden, glyph) })
	}
	g.use(Style{})
	g.setMode("47", on)
	g.touchAll()
}

func (g *grid) touchRow() { g.dirty[g.vt.Cursor().Y] = true }

func (g *grid) touchAll() {
	for y := range g.dirty {
		g.dirty[y] = true
	}
}

// use sets the style of the cells that are next written or erased.
func (g *grid) use(style Style) {
	if style == g.pen {
		return
	}
	g.pen = style
	if style == (Style{}) {
		g.send("\x1b[m")
		return
	}
	g.sweep()
	id := g.styles.id(style)
	g.csi('m', 38, 2, id>>16, id>>8&0xff, id&0xff)
}

// put writes runes that fit on one line.
func (g *grid) put(runes []byte) {
	if g.wrapsNext() {
		g.touchAll()
	}
	g.touchRow()
	g.write(runes)
}

func (g *grid) putCluster(c cluster) {
	g.sweep()
	g.command = utf8.AppendRune(g.command[:0], firstStandIn+rune(g.clusters.id(c)))
	if c.width == 2 {
		g.command = utf8.AppendRune(g.command, padRune)
	}
	g.put(g.command)
}

func (g *grid) eachGlyph(visit func(vt10x.Glyph)) {
	for y := range g.size.Rows {
		for x := range g.size.Cols {
			visit(g.vt.Cell(x, y))
		}
	}
}

// sweep keeps the tables bounded: once they have grown, it frees the entries
// that no cell uses.
func (g *grid) sweep() {
	if len(g.styles.ids)+len(g.clusters.ids) < g.sweepAt {
		return
	}
	styles, clusters := make([]bool, len(g.styles.values)), make([]bool, len(g.clusters.values))
	mark := func(glyph vt10x.Glyph) {
		if glyph.FG != vt10x.DefaultFG {
			styles[glyph.FG] = true
		}
		if glyph.Char >= firstStandIn {
			clusters[glyph.Char-firstStandIn] = true
		}
	}
	mark(g.vt.Cursor().Attr)
	g.eachGlyph(mark)
	for _, glyph := range g.hidden {
		mark(glyph)
	}
	g.styles.keep(styles)
	g.clusters.keep(clusters)
	g.sweepAt = len(g.styles.ids) + len(g.clusters.ids) + g.size.Cols*g.size.Rows/4 + spareEntries
}

// read brings the result of the previous read up to date without changing it.
func (g *grid) read(rows []Row) (_ []Row, changed bool) {
	if len(rows) != g.size.Rows {
		rows, changed = make([]Row, g.size.Rows), true
	}
	for y, dirty := range g.dirty {
		if !dirty {
			continue
		}
		g.dirty[y] = false
		g.readRow(y)
		if slices.Equal(g.row, rows[y]) {
			continue
		}
		if !changed {
			rows, changed = slices.Clone(rows), true
		}
		rows[y] = slices.Clone(g.row)
	}
	return rows, changed
}

const printableASCII = " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~"

func asciiText(b byte) string { return printableASCII[b-' ':][:1] }

// readRow decodes row y into g.row. Half of a wide cluster shows as a space.
func (g *grid) readRow(y int) {
	for x := range g.row {
		glyph := g.vt.Cell(x, y)
		cell := Cell{Text: " ", Width: 1}
		if glyph.FG != vt10x.DefaultFG {
			cell.Style = g.styles.values[glyph.FG]
		}
		switch {
		case glyph.Char < utf8.RuneSelf:
			cell.Text = asciiText(byte(glyph.Char))
		case glyph.Char >= firstStandIn:
			c := g.clusters.values[glyph.Char-firstStandIn]
			if c.width == 1 || x+1 < len(g.row) && g.vt.Cell(x+1, y).Char == padRune {
				cell.Text, cell.Width = c.text, c.width
			}
		case x > 0 && g.row[x-1].Width == 2:
			cell = Cell{Style: g.row[x-1].Style}
		}
		g.row[x] = cell
	}
}
