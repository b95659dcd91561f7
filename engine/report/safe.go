package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Safe makes control and bidirectional characters visible, so that text cannot
// move a terminal's cursor or reorder a line. Newlines and tabs stay. The result
// is valid UTF-8 that XML can hold, and what encoding/json wrote keeps its value.
func Safe(text string) string {
	var safe strings.Builder
	safe.Grow(len(text))
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t':
			safe.WriteRune(r)
		case r < ' ':
			fmt.Fprintf(&safe, `\x%02x`, r)
		case r > '~' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point):
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&safe, `\u%04x`, unit)
			}
		default:
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

var lineJoiner = strings.NewReplacer("\n", `\n`, "\t", " ")

// oneLine is Safe for text that must keep to its line.
func oneLine(text string) string { return lineJoiner.Replace(Safe(text)) }

// Flat is Safe for a label or a cell of a table: each run of white space becomes one space.
func Flat(text string) string { return strings.Join(strings.Fields(Safe(text)), " ") }

// Message is text from outside a result, such as a mistake in a file, made fit for the console.
func Message(text string, getenv func(string) string) string {
	if getenv("GITHUB_ACTIONS") == "true" {
		return defuse(Safe(text))
	}
	return Safe(text)
}
