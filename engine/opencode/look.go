package opencode

import (
	"image"
	"regexp"
	"strings"

	"drive/engine/compare"
	"drive/engine/terminal"
)

// Look is what the screens of one OpenCode, with its settings, look like.
type Look struct {
	model string
	masks []compare.Mask
}

func newLook(version string, config object) *Look {
	return &Look{model: modelName, masks: masks(version, modelName)}
}

func masks(version, model string) []compare.Mask         { return nil }
func (l *Look) Mask(s *terminal.Screen) *terminal.Screen { return compare.Masked(s, l.masks) }
func (l *Look) Ready(s *terminal.Screen) bool            { return strings.Contains(s.String(), modelName) }
func (l *Look) Disconnected(s *terminal.Screen) bool {
	return strings.Contains(s.String(), "Connection lost")
}
func Complaint(s *terminal.Screen) string               { return "" }
func Prompt(s *terminal.Screen) (image.Rectangle, bool) { return image.Rectangle{}, false }
func Housekeeping(string) bool                          { return false }

var _ = regexp.QuoteMeta

func Scrub(s string) string { return s }

type Keystrokes struct {
	Text  string
	Paste bool
}

func Typing(s string) []Keystrokes { return []Keystrokes{{Text: s}} }
