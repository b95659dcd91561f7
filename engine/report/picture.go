package report

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"drive/engine/compare"
	"drive/engine/events"
	"drive/engine/render"
	"drive/engine/terminal"
)

// picture is a screen as the page draws it, with every width and colour decided.
type picture struct {
	Cols       int      `json:"cols"`
	Rows       [][]span `json:"rows"`
	Background string   `json:"background"`
	// Problem says why there are no rows.
	Problem string `json:"problem,omitempty"`
}

// span is cells of one style: a code point for each or, if Width is set, one
// cluster that is so many cells wide.
type span struct {
	Text  string        `json:"t"`
	Width int           `json:"w,omitempty"`
	FG    string        `json:"f"`
	BG    string        `json:"b"`
	Attrs terminal.Attr `json:"a,omitempty"`
}

// album holds each different screen of a scenario once.
type album struct {
	keys     map[events.Screen]events.Screen
	pictures map[events.Screen]picture
}

func newAlbum() album {
	return album{map[events.Screen]events.Screen{}, map[events.Screen]picture{}}
}

// replaceScreens gives a copy of r that has a picture's key for each screen.
func (a album) replaceScreens(r events.Result) events.Result {
	r.Events, r.Earlier = slices.Clone(r.Events), slices.Clone(r.Earlier)
	for i, event := range r.Events {
		if event.End != nil {
			end := *event.End
			end.Screen = a.key(end.Screen)
			r.Events[i].End = &end
		}
		if event.Golden != nil {
			golden := *event.Golden
			golden.Actual, golden.Expected = a.key(golden.Actual), a.key(golden.Expected)
			r.Events[i].Golden = &golden
		}
	}
	for i, earlier := range r.Earlier {
		r.Earlier[i] = a.replaceScreens(earlier)
	}
	return r
}

func (a album) key(screen events.Screen) events.Screen {
	key, known := a.keys[screen]
	if !known && screen != "" {
		key = events.Screen(strconv.Itoa(len(a.keys)))
		a.keys[screen], a.pictures[key] = key, newPicture(screen)
	}
	return key
}

func newPicture(encoded events.Screen) picture {
	screen, err := compare.DecodeScreen([]byte(encoded))
	if err != nil {
		return picture{Problem: err.Error()}
	}
	_, background := screen.Theme.Colors(terminal.Style{})
	p := picture{Cols: screen.Size.Cols, Background: hex(background)}
	for _, row := range screen.Rows {
		p.Rows = append(p.Rows, spans(row, screen.Theme))
	}
	return p
}

func spans(row terminal.Row, theme terminal.Theme) []span {
	simple := func(cell terminal.Cell) bool { return cell.Width == 1 && utf8.RuneCountInString(cell.Text) == 1 }
	var list []span
	for x := 0; x < len(row); {
		first := row[x]
		fg, bg := theme.Colors(first.Style)
		s := span{FG: hex(fg), BG: hex(bg), Attrs: first.Style.Attrs &^ terminal.Inverse}
		if simple(first) {
			var text strings.Builder
			for ; x < len(row) && simple(row[x]) && row[x].Style == first.Style; x++ {
				text.WriteString(row[x].Text)
			}
			s.Text = text.String()
		} else {
			s.Text, s.Width = first.Text, max(1, first.Width)
			x += s.Width
		}
		list = append(list, s)
	}
	return list
}

func hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// shapeSheet is the characters that must meet their neighbours, drawn in one row
// as they are in drive's PNGs, since no font of the reader's fits the grid.
type shapeSheet struct {
	Characters string `json:"characters"`
	PNG        []byte `json:"png"`
	CellWidth  int    `json:"cellWidth"`
	CellHeight int    `json:"cellHeight"`
}

func newShapeSheet() (shapeSheet, error) {
	var row terminal.Row
	whiteOnBlack := terminal.Style{FG: terminal.RGB(0xff, 0xff, 0xff), BG: terminal.RGB(0, 0, 0)}
	for _, block := range [][2]rune{{'─', '▟'}, {'\u2800', '⣿'}, {'⬝', '⬝'}} {
		for r := block[0]; r <= block[1]; r++ {
			row = append(row, terminal.Cell{Text: string(r), Width: 1, Style: whiteOnBlack})
		}
	}
	renderer, err := render.New(nil)
	if err != nil {
		return shapeSheet{}, err
	}
	drawn := renderer.Image(&terminal.Screen{Size: terminal.Size{Cols: len(row), Rows: 1}, Rows: []terminal.Row{row}})
	mask := image.NewAlpha(drawn.Rect)
	for i := range mask.Pix {
		mask.Pix[i] = drawn.Pix[4*i]
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, mask)
	return shapeSheet{row.String(), encoded.Bytes(), render.CellWidth, render.CellHeight}, err
}
