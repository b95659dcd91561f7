// Package terminal runs a program in a pseudo-terminal and shows what a
// person would see there.
package terminal

import (
	"fmt"
	"strings"
)

// Size is a terminal's size in cells.
type Size struct{ Cols, Rows int }

func (s Size) String() string { return fmt.Sprintf("%dx%d", s.Cols, s.Rows) }

// Attr is a set of text attributes.
type Attr uint8

// The attributes that a cell can carry.
const (
	Bold Attr = 1 << iota
	Dim
	Italic
	Underline
	Blink
	Inverse
	Hidden
	Strike
)

// Style is how a cell is painted. Its zero value is the terminal's default.
type Style struct {
	FG, BG Color
	Attrs  Attr
}

// Cell is one place on the screen. Text is one grapheme cluster, or a space.
// A wide cluster has Width 2 and is followed by a cell of Width 0 with no text.
type Cell struct {
	Text  string
	Width int
	Style Style
}

// Row is one line of cells.
type Row []Cell

// String is the row's text without trailing spaces.
func (r Row) String() string {
	var text strings.Builder
	for _, cell := range r {
		text.WriteString(cell.Text)
	}
	return strings.TrimRight(text.String(), " ")
}

// Cursor is the zero-based position of the text cursor.
type Cursor struct {
	X, Y    int
	Visible bool
}

// Screen is a picture of the terminal at one moment. It is never changed once
// handed out, so screens may share rows.
type Screen struct {
	Size   Size
	Rows   []Row
	Cursor Cursor
	Theme  Theme
}

// String is the screen as a person reads it, one line for each row.
func (s *Screen) String() string {
	lines := make([]string, len(s.Rows))
	for y, row := range s.Rows {
		lines[y] = row.String()
	}
	return strings.Join(lines, "\n")
}
