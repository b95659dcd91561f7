package find

import (
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"drive/engine/terminal"
)

// Text lists the occurrences of text, in reading order and without overlap.
// Any run of white space in it stands for any other, or for a wrap. No
// occurrence runs from one pane into the one beside it.
func Text(s *terminal.Screen, text string) []Match {
	text = strings.TrimSpace(withoutSelectors(norm.NFC.String(text)))
	if text == "" {
		return nil
	}
	var matches []Match
	f := finder{screen: s}
	for y, row := range s.Rows {
		for x := range row {
			if cell := &row[x]; len(cell.Text) == 1 && cell.Text[0] != text[0] || blank(*cell) {
				continue
			}
			if f.path = f.path[:0]; f.follow(text, image.Pt(x, y)) {
				matches = append(matches, f.take())
			}
		}
	}
	return matches
}

// withoutSelectors drops the invisible mark that asks for an emoji's coloured form.
func withoutSelectors(text string) string {
	if len(text) == 1 {
		return text
	}
	return strings.ReplaceAll(text, "\ufe0f", "")
}

// finder is one search. It allocates nothing until some text fits.
type finder struct {
	screen *terminal.Screen
	// path is the cells matched so far; taken marks those of earlier matches.
	path  Match
	taken []bool
	// edges has paneEdges of the rows that were asked about.
	edges map[int][]int
	// tried has the wraps that were followed, which keeps the search polynomial.
	tried map[attempt]bool
}

// attempt is a cell, and how many bytes of the text were left there.
type attempt struct {
	at   image.Point
	left int
}

func (f *finder) index(at image.Point) int { return at.Y*f.screen.Size.Cols + at.X }

func (f *finder) take() Match {
	if f.taken == nil {
		f.taken = make([]bool, f.screen.Size.Cols*f.screen.Size.Rows)
	}
	for _, at := range f.path {
		f.taken[f.index(at)] = true
	}
	return slices.Clone(f.path)
}

// follow matches text from a cell that is not blank, and adds its cells to the path.
func (f *finder) follow(text string, at image.Point) bool {
	row := f.screen.Rows[at.Y]
	for {
		rest, ok := strings.CutPrefix(text, withoutSelectors(shown(row[at.X])))
		if !ok || f.taken != nil && f.taken[f.index(at)] {
			return false
		}
		f.path = append(f.path, at)
		if rest == "" {
			return true
		}
		text = strings.TrimLeftFunc(rest, unicode.IsSpace)
		space, end := rest[:len(rest)-len(text)], min(at.X+max(1, row[at.X].Width), len(row))
		next := end
		for next < len(row) && blank(row[next]) {
			next++
		}
		left, right := 0, len(row)
		if next > end || next == len(row) || isFrame(row[next]) {
			left, right = f.pane(at)
			const columnGap = 3
			if (next >= right || next-end >= columnGap || isFrame(row[next])) && f.wrap(text, space, at, left, right) {
				return true
			}
		}
		if next >= right || (space != "") != (next > end) {
			return false
		}
		at.X = next
	}
}

// pane is the columns of the pane that a cell is in.
func (f *finder) pane(at image.Point) (left, right int) {
	edges, known := f.edges[at.Y]
	if !known {
		if f.edges == nil {
			f.edges = map[int][]int{}
		}
		edges = paneEdges(f.screen, at.Y)
		f.edges[at.Y] = edges
	}
	for _, edge := range edges {
		if edge > at.X {
			return left, edge
		}
		left = edge
	}
	return left, len(f.screen.Rows[at.Y])
}

// wrap goes on below the cell last, which ends a line of the pane from left to
// right. space is what the wanted text has between that cell and text.
func (f *finder) wrap(text, space string, last image.Point, left, right int) bool {
	if last.Y+1 == len(f.screen.Rows) {
		return false
	}
	// Borders that go on downwards make a narrower pane, as in a table.
	row, below := f.screen.Rows[last.Y], f.screen.Rows[last.Y+1]
	from, to := last.X, last.X+1
	for from > left && (!isBorder(row[from]) || !isBorder(below[from])) {
		from--
	}
	for to < right && (!isBorder(row[to]) || !isBorder(below[to])) {
		to++
	}
	return f.resume(text, space, last, from, to) ||
		(from > left || to < right) && strings.Contains(space, "\n") && f.resume(text, space, last, left, right)
}

// resume follows text from the start of the next line between two columns.
// It passes as many empty rows as space has line breaks.
func (f *finder) resume(text, space string, last image.Point, left, right int) bool {
	for y := last.Y + 1; y < len(f.screen.Rows) && y <= last.Y+1+strings.Count(space, "\n"); y++ {
		row, x := f.screen.Rows[y], left
		for x < right && (blank(row[x]) || isFrame(row[x]) && !strings.HasPrefix(text, row[x].Text)) {
			x++
		}
		if x == right {
			continue
		}
		here := attempt{image.Pt(x, y), len(text)}
		if !strings.HasPrefix(text, withoutSelectors(shown(row[x]))) || f.tried[here] ||
			space == "" && !splitsWord(f.screen.Rows[last.Y], last.X, row[:right], x, left) {
			return false
		}
		if f.tried == nil {
			f.tried = map[attempt]bool{}
		}
		f.tried[here] = true
		before := len(f.path)
		if f.follow(text, here.at) {
			return true
		}
		f.path = f.path[:before]
		break
	}
	return false
}

// splitsWord reports whether a wrap may have cut one word in two, between the
// cell last of a row and the cell first of the row below, which ends with its pane.
func splitsWord(row terminal.Row, last int, below terminal.Row, first, left int) bool {
	end, limit := last+row[last].Width, len(below)-min(widestMargin, (len(below)-left)/3)
	word := first
	for word < len(below) && (below[word].Width == 0 || !blank(below[word])) {
		word++
	}
	// A line may break early at punctuation or in CJK, if what follows does not fit.
	if !isAlphanumeric(row[last]) || !isAlphanumeric(below[first]) {
		return end+word-first > limit
	}
	// Elsewhere only a full line breaks, so the next one cannot be longer.
	return end >= limit && !slices.ContainsFunc(below[min(end, len(below)):], isAlphanumeric)
}

func isAlphanumeric(cell terminal.Cell) bool {
	r, _ := utf8.DecodeRuneInString(cell.Text)
	return cell.Width == 1 && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
