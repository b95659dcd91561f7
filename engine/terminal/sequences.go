package terminal

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

func (e *Emulator) control(b byte) {
	switch b {
	case ansi.BS:
		e.grid.send("\b")
	case ansi.CR:
		e.grid.send("\r")
	case ansi.HT:
		e.tab(1, 1)
	case ansi.LF, ansi.VT, ansi.FF:
		e.index()
		if e.newlineMode {
			e.grid.send("\r")
		}
	case ansi.SO:
		e.charsets.active = 1
	case ansi.SI:
		e.charsets.active = 0
	default:
		return
	}
	e.last.open = false
}

func (e *Emulator) escape(cmd ansi.Cmd) {
	e.last.open = false
	switch cmd.Intermediate() {
	case '(', ')':
		e.charsets.drawsLines[cmd.Intermediate()-'('] = cmd.Final() == '0'
	case '#':
		if cmd.Final() == '8' {
			e.grid.use(Style{})
			e.grid.send("\x1b#8")
			e.grid.setMargins(0, e.grid.size.Rows-1)
			e.grid.touchAll()
		}
	case 0:
		e.plainEscape(cmd.Final())
	}
}

func (e *Emulator) plainEscape(final byte) {
	switch final {
	case '7':
		e.saveCursor()
	case '8':
		e.restoreCursor()
	case 'D':
		e.index()
	case 'E':
		e.index()
		e.grid.send("\r")
	case 'H':
		x, _ := e.grid.position()
		e.tabs[x] = true
	case 'M':
		e.reverseIndex()
	case 'c':
		e.reset(e.grid.size)
		e.EndFrame()
	}
}

// param is parameter i, or fallback where that is missing or zero.
func param(params ansi.Params, i, fallback int) int {
	if value, _, _ := params.Param(i, 0); value > 0 {
		return value
	}
	return fallback
}

func (e *Emulator) csi(cmd ansi.Cmd, params ansi.Params) {
	switch final := cmd.Final(); {
	case cmd.Intermediate() == '!' && final == 'p':
		e.softReset()
	case cmd.Intermediate() != 0:
	case cmd.Prefix() != 0:
		e.privateCSI(cmd.Prefix(), final, params)
	case final == 'm':
		e.pen = e.pen.with(params)
	case final == 'b':
		e.repeat(param(params, 0, 1))
	default:
		e.last.open = false
		e.plainCSI(final, params)
	}
}

func (e *Emulator) plainCSI(final byte, params ansi.Params) {
	g, count, choice := e.grid, param(params, 0, 1), param(params, 0, 0)
	switch final {
	case 'A':
		e.moveRows(-count)
	case 'B', 'e':
		e.moveRows(count)
	case 'E':
		e.moveRows(count)
		g.send("\r")
	case 'F':
		e.moveRows(-count)
		g.send("\r")
	case 'C', 'a', 'D', 'G', '`', 'd':
		g.csi(final, count)
	case 'H', 'f':
		g.csi('H', count, param(params, 1, 1))
	case 'I':
		e.tab(count, 1)
	case 'Z':
		e.tab(count, -1)
	case 'g':
		e.clearTabs(choice)
	case '@', 'P', 'X':
		e.editRow(final, count)
	case 'K':
		e.editRow(final, choice)
	case 'J':
		e.eraseDisplay(choice)
	case 'S', 'T':
		e.editScreen(final, count)
	case 'L', 'M':
		if _, y := g.position(); y >= g.top && y <= g.bottom {
			e.editScreen(final, count)
			g.send("\r")
		}
	case 'r':
		if bottom := min(param(params, 1, g.size.Rows), g.size.Rows); count < bottom {
			g.setMargins(count-1, bottom-1)
		}
	case 's':
		e.saveCursor()
	case 'u':
		e.restoreCursor()
	case 'h', 'l':
		params.ForEach(0, func(_, mode int, _ bool) { e.setANSIMode(mode, final == 'h') })
	case 'n':
		e.reportStatus(choice)
	case 'c':
		if choice == 0 {
			e.reply("\x1b[?62;22c") // a VT220 with colour
		}
	}
}

// editRow and editScreen run an operation that leaves blank cells, which take
// the pen's background and nothing else of it.
func (e *Emulator) editRow(final byte, n int) {
	e.grid.use(Style{BG: e.pen.BG})
	e.grid.csi(final, n)
	e.grid.touchRow()
}

func (e *Emulator) editScreen(final byte, n int) {
	e.editRow(final, n)
	e.grid.touchAll()
}

func (e *Emulator) eraseDisplay(part int) {
	e.editScreen('J', part)
	if x, y := e.grid.position(); part == 1 && y == 1 { // vt10x spares the first row
		origin := e.grid.origin()
		e.grid.setMode("6", false)
		e.editRow('K', 2)
		e.grid.setMode("6", origin)
		e.grid.moveTo(x, y)
	}
}

func (e *Emulator) reply(format string, args ...any) {
	_, _ = fmt.Fprintf(e.replies, format, args...) // a program that is gone needs no answer
}

func (e *Emulator) reportStatus(query int) {
	switch query {
	case 5:
		e.reply("\x1b[0n")
	case 6:
		x, y := e.grid.position()
		e.reply("\x1b[%d;%dR", y-e.grid.homeRow()+1, x+1)
	}
}

// osc answers the queries for the default colours, 10 and 11.
func (e *Emulator) osc(cmd int, data []byte) {
	if cmd != 10 && cmd != 11 {
		return
	}
	// Each further field addresses the next colour.
	fg, bg := e.theme.Colors(Style{})
	colors := []color.RGBA{fg, bg}[cmd-10:]
	for i, field := range strings.Split(string(data), ";")[1:] {
		if field == "?" && i < len(colors) {
			c := colors[i]
			e.reply("\x1b]%d;rgb:%04x/%04x/%04x\x1b\\", cmd+i, int(c.R)*0x101, int(c.G)*0x101, int(c.B)*0x101)
		}
	}
}
