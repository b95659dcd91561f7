// Package compare masks screens, keeps screens and reports as golden files, and
// says in plain words how a result differs from its golden.
package compare

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"drive/engine/terminal"
)

// ErrMissing means that there is no golden to compare with.
var ErrMissing = errors.New("the golden does not exist yet")

// Mismatch is a result that differs from its golden, or a golden that makes no sense.
type Mismatch struct {
	// Diff is plain text of bounded length, with no escape codes or final newline.
	Diff string
	// Expected is nil for JSON and for an unreadable golden. Where colours were not
	// compared it has those of the actual screen, so that only text sets them apart.
	Expected *terminal.Screen
}

func (m *Mismatch) Error() string { return m.Diff }

func unreadable(reason error) *Mismatch {
	advice := "Restore the file, or run with -update to write it again."
	if _, newer := errors.AsType[*newerFormatError](reason); newer {
		advice = "Install the newest drive."
	}
	return &Mismatch{Diff: fmt.Sprintf("The golden cannot be read: %v. %s", reason, advice)}
}

// Screen compares a screen with its golden: the size, the text and, with colors,
// the styles. It gives nil, ErrMissing, a *Mismatch or a failure to read the file,
// and changes nothing.
func Screen(goldenPath string, actual *terminal.Screen, colors bool) error {
	actual = visible(actual)
	return assertGolden(goldenPath, func(golden []byte) *Mismatch {
		expected, hasColors, err := decodeScreen(golden)
		if err != nil {
			return unreadable(err)
		}
		lines := textDiff(expected, actual)
		switch {
		case colors && !hasColors:
			lines = append(lines, `The golden was saved without colours. Run with -update to add them, or set "colors: false".`)
		case colors && len(lines) == 0:
			lines = styleDiff(expected, actual)
		}
		if len(lines) == 0 {
			return nil
		}
		if !colors || !hasColors {
			borrowStyles(expected, actual)
		}
		return &Mismatch{Diff: strings.Join(lines, "\n"), Expected: expected}
	})
}

func borrowStyles(expected, actual *terminal.Screen) {
	expected.Theme = actual.Theme
	for y := range min(expected.Size.Rows, actual.Size.Rows) {
		for x := range min(expected.Size.Cols, actual.Size.Cols) {
			expected.Rows[y][x].Style = actual.Rows[y][x].Style
		}
	}
}

// JSON compares a JSON document with its golden, however either is indented. Its
// results are those of Screen.
func JSON(goldenPath string, actual []byte) error {
	got, err := reindent(actual)
	if err != nil {
		return fmt.Errorf("the result to compare is not JSON: %w", err)
	}
	return assertGolden(goldenPath, func(golden []byte) *Mismatch {
		text, err := goldenText(golden)
		if err != nil {
			return unreadable(err)
		}
		want, err := reindent([]byte(text))
		if err != nil {
			return unreadable(fmt.Errorf("it is not JSON (%w)", err))
		}
		if want == got {
			return nil
		}
		return &Mismatch{Diff: unifiedDiff(want, got)}
	})
}

func reindent(document []byte) (string, error) {
	var indented bytes.Buffer
	err := json.Indent(&indented, bytes.TrimSpace(document), "", "  ")
	return indented.String() + "\n", err
}

const (
	maxUnifiedLines = 60
	maxLineRunes    = 160
	// leadRunes is how much of a long line is shown before its first change.
	leadRunes = 40
)

func unifiedDiff(expected, actual string) string {
	lines := strings.Split(strings.TrimSuffix(udiff.Unified("expected", "actual", expected, actual), "\n"), "\n")
	shown := make([]string, min(len(lines), maxUnifiedLines))
	for i := range shown {
		shown[i] = printable(excerpt(lines[i], counterpart(lines, i)))
	}
	if hidden := len(lines) - len(shown); hidden > 0 {
		shown = append(shown, andMore(hidden, "line"))
	}
	return strings.Join(shown, "\n")
}

// counterpart is the added line that replaces removed line i, or the reverse, or "".
func counterpart(lines []string, i int) string {
	step, opposite := 1, "+"
	switch lines[i][0] {
	case '-':
	case '+':
		step, opposite = -1, "-"
	default:
		return ""
	}
	first, end := i, i
	for first > 0 && lines[first-1][0] == lines[i][0] {
		first--
	}
	for end < len(lines) && lines[end][0] == lines[i][0] {
		end++
	}
	if j := i + step*(end-first); j >= 0 && j < len(lines) && strings.HasPrefix(lines[j], opposite) {
		return lines[j]
	}
	return ""
}

// excerpt shortens a long line of a unified diff to where it departs from other.
func excerpt(line, other string) string {
	runes, others := []rune(line), []rune(other)
	if max(len(runes), len(others)) <= maxLineRunes {
		return line
	}
	same := 1
	for same < min(len(runes), len(others)) && runes[same] == others[same] {
		same++
	}
	if same > 2*leadRunes {
		runes = append([]rune{runes[0], '…'}, runes[same-leadRunes:]...)
	}
	if len(runes) > maxLineRunes {
		runes = append(runes[:maxLineRunes], '…')
	}
	return string(runes)
}

func andMore(n int, noun string) string {
	return fmt.Sprintf("… and %d more %s", n, plural(noun, n))
}

func plural(noun string, n int) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}
