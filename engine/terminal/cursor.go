package terminal

const tabWidth = 8

// savedCursor is what DECSC keeps. Each screen has its own.
type savedCursor struct {
	x, y     int
	origin   bool
	pen      Style
	charsets charsets
}

func (e *Emulator) saved() *savedCursor {
	if e.grid.alternate() {
		return &e.savedAlt
	}
	return &e.savedMain
}

func (e *Emulator) saveCursor() {
	x, y := e.grid.position()
	*e.saved() = savedCursor{x, y, e.grid.origin(), e.pen, e.charsets}
}

func (e *Emulator) restoreCursor() {
	saved := e.saved()
	e.pen, e.charsets = saved.pen, saved.charsets
	e.grid.setMode("6", saved.origin)
	e.grid.moveTo(saved.x, saved.y)
}

// moveRows moves the cursor down, or up, as far as the margin in its way.
func (e *Emulator) moveRows(rows int) {
	g := e.grid
	x, y := g.position()
	to := y + rows
	if y >= g.top {
		to = max(to, g.top)
	}
	if y <= g.bottom {
		to = min(to, g.bottom)
	}
	g.moveTo(x, to)
}

func (e *Emulator) index() {
	if _, y := e.grid.position(); y == e.grid.bottom {
		e.editScreen('S', 1)
	}
	e.moveRows(1)
}

func (e *Emulator) reverseIndex() {
	if _, y := e.grid.position(); y == e.grid.top {
		e.editScreen('T', 1)
	}
	e.moveRows(-1)
}

// tab passes count tab stops; step is 1 for forwards and -1 for backwards.
func (e *Emulator) tab(count, step int) {
	from, _ := e.grid.position()
	x := from
	for count > 0 && x+step >= 0 && x+step < e.grid.size.Cols {
		if x += step; e.tabs[x] {
			count--
		}
	}
	if x != from {
		e.grid.csi('G', x+1)
	}
}

func (e *Emulator) clearTabs(which int) {
	switch which {
	case 0:
		x, _ := e.grid.position()
		e.tabs[x] = false
	case 3:
		clear(e.tabs)
	}
}

// extendTabs gives new columns the usual tab stops.
func (e *Emulator) extendTabs() {
	for x := len(e.tabs); x < e.grid.size.Cols; x++ {
		e.tabs = append(e.tabs, x%tabWidth == 0)
	}
}
