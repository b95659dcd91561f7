package opencode

import (
	"regexp"
	"slices"
	"strings"

	"drive/engine/compare"
	"drive/engine/terminal"
)

// duration is how OpenCode writes the time that something took.
const duration = `(?:\d+m \d+s|\d+(?:\.\d)?m?s)`

var wholeDuration = regexp.MustCompile(`^` + duration + `$`)

// IsDuration reports whether a text could be the time that something took.
func IsDuration(text string) bool { return wholeDuration.MatchString(text) }

// cutDuration is what a dialog's edge may leave of one.
const cutDuration = `\d[\d.]*m?`

var (
	randomID     = regexp.MustCompile(`\b(?:ses|msg|prt|per|que|sh|tool|evt|job)_(?P<mask>[0-9a-f]{12}[0-9A-Za-z]{14})\b`)
	loopbackPort = regexp.MustCompile(`\b127\.0\.0\.1:(?P<mask>\d{5})\b`)
	projectID    = regexp.MustCompile(`(<home>/\.local/share/opencode/\w+/)[0-9a-f]{40}\b`)
)

// builtinMasks hide what OpenCode varies by itself. Each is tied to the words
// around it, so that the same text in a reply is still compared.
func builtinMasks(version string, models []string) []compare.Mask {
	names := make([]string, len(models))
	for i, name := range models {
		names[i] = regexp.QuoteMeta(name)
	}
	mask := func(label, pattern string) compare.Mask {
		return compare.Mask{Label: label, Pattern: regexp.MustCompile(pattern)}
	}
	return []compare.Mask{
		mask("<suggestion>", `┃ +(?:Ask anything|Run a command)(?:…|\.\.\.) (?P<mask>"(?:Fix|What|ls|git|pwd)(?: ?[^ ])*)`),
		mask("<time>", ` · (?:`+strings.Join(names, "|")+`) · (?P<mask>`+duration+`|`+cutDuration+`)`),
		mask("<time>", `^ +↳ .*?(?P<mask>`+duration+`)(?:  |$)`),
		// A thought that took no measurable time shows none, so the time is left out of all.
		mask(" ", `^[ ┃]+(?:[+-] )?Thought(?:(?:: | · )(?: ?[^ ])+?)??(?P<mask>(?: ·|:) `+duration+`)(?:  |$)`),
		mask("Retrying in <time>", `⚠ (?P<mask>Retrying in \d+s|Retry due) · attempt`),
		mask("retrying", `\[(?P<mask>retrying(?: in `+duration+`)?) attempt #`),
		mask("<version>", `• OpenCode (?P<mask>`+regexp.QuoteMeta(version)+`)`),
		{Label: "<version>", Pattern: regexp.MustCompile(`   (?P<mask>` + regexp.QuoteMeta(version) + `)$`), Align: compare.Right},
		{Label: "<id>", Pattern: randomID},
	}
}

// Mask hides what OpenCode varies by itself on a screen.
func (l *Look) Mask(s *terminal.Screen) *terminal.Screen {
	return compare.Masked(stopSpinners(s), l.masks)
}

var (
	timedDialog = regexp.MustCompile(`(?m)  (?:Timeline|Fork session)  +esc\b`)
	clock       = compare.Mask{Label: "<clock>", Pattern: regexp.MustCompile(` (?P<mask>\d{1,2}:\d\d [AP]M)(?:  |$)`), Align: compare.Right}
)

// MaskClocks hides the times of day while a dialog lists messages with theirs.
func MaskClocks(s *terminal.Screen) *terminal.Screen {
	if !timedDialog.MatchString(s.String()) {
		return s
	}
	return compare.Masked(s, []compare.Mask{clock})
}

const spinnerFrames = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"

// stopSpinners shows the spinner of each working tab, which turns even without animations, in its first frame.
func stopSpinners(s *terminal.Screen) *terminal.Screen {
	const tabGutter = 3
	stopped := *s
	stopped.Rows = slices.Clone(s.Rows)
	for y, row := range s.Rows {
		for x, cell := range row {
			if y > 0 && x >= tabGutter {
				break
			}
			if len(cell.Text) > 1 && strings.Contains(spinnerFrames, cell.Text) {
				stopped.Rows[y] = slices.Clone(stopped.Rows[y])
				stopped.Rows[y][x].Text = "⠋"
			}
		}
	}
	return &stopped
}

// RandomID is the first of OpenCode's ids in a text, or "".
func RandomID(text string) string { return randomID.FindString(text) }

// BetweenIDs splits a text at OpenCode's ids.
func BetweenIDs(text string) []string { return randomID.Split(text, -1) }

// Scrub hides OpenCode's random ids and ports in text whose home folder already reads "<home>".
func Scrub(text string) string {
	text = randomID.ReplaceAllStringFunc(text, func(id string) string { return id[:strings.IndexByte(id, '_')] + "_<id>" })
	text = loopbackPort.ReplaceAllLiteralString(text, "127.0.0.1:<port>")
	return projectID.ReplaceAllString(text, "${1}<id>")
}

var housekeeping = regexp.MustCompile(`^\.opencode/(\.gitignore|package(-lock)?\.json|bun\.lock|node_modules/.*)$`)

// Housekeeping reports whether OpenCode writes this file in a project for its own use.
func Housekeeping(path string) bool { return housekeeping.MatchString(path) }
