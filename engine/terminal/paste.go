package terminal

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// pasteCleaner sends line ends as Enter does, as terminals do, and drops the
// two characters that could start the sequence that ends a paste.
var pasteCleaner = strings.NewReplacer("\r\n", "\r", "\n", "\r", "\x1b", "", "\u009b", "")

// Paste gives the bytes that pasting text sends, bracketed if the program has
// asked for that. No text can end the paste early.
func Paste(text string, m Modes) []byte {
	text = pasteCleaner.Replace(strings.ToValidUTF8(text, "\ufffd"))
	if m.BracketedPaste {
		text = ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
	}
	return []byte(text)
}
