package compare

import (
	"fmt"
	"strings"

	"drive/engine/terminal"
)

const (
	maxStyleSentences = 12
	// maxPlacesListed is how often one change is told before its places are summed up.
	maxPlacesListed = 3
	maxQuotedCells  = 40
)

var themeNames = map[terminal.Theme]string{terminal.Dark: "dark", terminal.Light: "light"}

// aspect words one way in which a cell can change, or gives "" if it did not.
// It does not count cells that cannot show that change.
type aspect func(was, now terminal.Cell) (change string, counts bool)

var aspects = []aspect{backgroundChange, foregroundChange, attrChange, widthChange}

func backgroundChange(was, now terminal.Cell) (string, bool) {
	return colorChange("background", was.Style.BG, now.Style.BG), true
}

func foregroundChange(was, now terminal.Cell) (string, bool) {
	return colorChange("text colour", was.Style.FG, now.Style.FG), showsForeground(was) && showsForeground(now)
}

func colorChange(what string, was, now terminal.Color) string {
	if was == now {
		return ""
	}
	return fmt.Sprintf("%s was %s, now %s", what, was, now)
}

func attrChange(was, now terminal.Cell) (string, bool) {
	before, after := was.Style.Attrs, now.Style.Attrs
	if showsForeground(was) != showsForeground(now) {
		before, after = before&showsOnBlank, after&showsOnBlank
	}
	var changes []string
	for _, known := range attrNames {
		if before&^after&known.attr != 0 {
			changes = append(changes, "no longer "+known.name)
		} else if after&^before&known.attr != 0 {
			changes = append(changes, "now "+known.name)
		}
	}
	return strings.Join(changes, ", "), showsForeground(was) || showsForeground(now)
}

func widthChange(was, now terminal.Cell) (string, bool) {
	if was.Text == now.Text {
		return "", true
	}
	return "the same characters fall in other columns", true
}

// place is some columns of one row.
type place struct {
	y       int
	columns span
}

// styleDiff describes how two screens of the same size and text differ. It is
// empty if they do not.
func styleDiff(expected, actual *terminal.Screen) []string {
	var lines []string
	if expected.Theme != actual.Theme {
		lines = append(lines, fmt.Sprintf("the terminal's background was %s, now %s", themeNames[expected.Theme], themeNames[actual.Theme]))
	}
	var changes []string
	places := map[string][]place{}
	for y, row := range actual.Rows {
		for _, changeOf := range aspects {
			for _, run := range findRuns(len(row), func(x int) (string, bool) { return changeOf(expected.Rows[y][x], row[x]) }) {
				if places[run.value] == nil {
					changes = append(changes, run.value)
				}
				places[run.value] = append(places[run.value], place{y, run.span})
			}
		}
	}
	for _, change := range changes {
		for _, where := range describePlaces(places[change], actual) {
			lines = append(lines, where+": "+change)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	if hidden := len(lines) - maxStyleSentences; hidden > 0 {
		lines = append(lines[:maxStyleSentences], andMore(hidden, "change"))
	}
	return append([]string{"The text is the same, but its colours or styles changed."}, lines...)
}

func describePlaces(places []place, s *terminal.Screen) []string {
	if len(places) > maxPlacesListed {
		summary := fmt.Sprintf("%s, %d places", span{places[0].y, places[len(places)-1].y + 1}.named("row"), len(places))
		for _, p := range places {
			if quoted := p.quote(s); quoted != "" {
				return []string{summary + " such as" + quoted}
			}
		}
		return []string{summary}
	}
	var described []string
	for _, p := range places {
		described = append(described, fmt.Sprintf("row %d, %s%s", p.y+1, p.columns.named("column"), p.quote(s)))
	}
	return described
}

// quote is a space and the place's text in quotes, or "" for a blank place.
func (p place) quote(s *terminal.Screen) string {
	cells := s.Rows[p.y][p.columns.start:p.columns.end]
	for len(cells) > 0 && cells[0].Text == " " {
		cells = cells[1:]
	}
	text := cells[:min(len(cells), maxQuotedCells)].String()
	if text == "" {
		return ""
	}
	if text != cells.String() {
		text += "…"
	}
	return ` "` + text + `"`
}
