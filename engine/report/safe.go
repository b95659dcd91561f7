package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Safe makes control and bidirectional characters visible, so that text cannot
// move a terminal's cursor or reorder a line. Newlines and tabs stay. The result
// is valid UTF-8 that XML can hold.
func Safe(text string) string {
	var safe strings.Builder
	safe.Grow(len(text))
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t':
			safe.WriteRune(r)
		case r < utf8.RuneSelf && unicode.IsControl(r):
			fmt.Fprintf(&safe, `\x%02x`, r)
		case r >= utf8.RuneSelf && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point):
			fmt.Fprintf(&safe, `\u%04x`, r)
		default:
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

var lineJoiner = strings.NewReplacer("\n", `\n`, "\t", " ")

// oneLine is Safe for text that must keep to its line.
func oneLine(text string) string { return lineJoiner.Replace(Safe(text)) }
