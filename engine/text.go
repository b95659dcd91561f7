package engine

import (
	"fmt"
	"strings"

	"drive/engine/verbatim"
)

// AsText is a text itself, or any other JSON value on one line.
func AsText(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	return string(verbatim.Line(value))
}

// Clip shortens text for a message. Secrets go first, so that no half of one is left.
func (r *Run) Clip(text string) string {
	const most = 400
	text = r.secrets.hide(text)
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most*3/4]) + " … " + string(runes[len(runes)-most/4:])
	}
	return text
}

// Quote is Clip in quotation marks, on one line.
func (r *Run) Quote(text string) string { return fmt.Sprintf("%q", r.Clip(text)) }

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
