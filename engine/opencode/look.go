package opencode

import (
	"cmp"
	"image"
	"regexp"
	"slices"
	"strings"

	"drive/engine/compare"
	"drive/engine/find"
	"drive/engine/terminal"
)

// Look is what the screens of one OpenCode, with its settings, look like.
type Look struct {
	// ready is text that shows once the TUI has its models.
	ready string
	masks []compare.Mask
}

func newLook(version string, config object) *Look {
	current, all := modelNames(config)
	return &Look{ready: current, masks: builtinMasks(version, all)}
}

// modelNames gives the name of the model in use, and those of all in the settings.
func modelNames(config object) (current string, all []string) {
	chosen, _ := config["model"].(string)
	for _, key := range []string{"providers", "provider"} {
		providers, _ := config[key].(object)
		for providerName, provider := range providers {
			settings, _ := provider.(object)
			models, _ := settings["models"].(object)
			for id, model := range models {
				settings, _ := model.(object)
				name, _ := settings["name"].(string)
				if all = append(all, cmp.Or(name, id)); chosen == providerName+"/"+id {
					current = cmp.Or(name, id)
				}
			}
		}
	}
	return current, all
}

// Ready reports whether the TUI takes input. Its prompt box comes first, and
// what is sent before the model's name stands in it is lost.
func (l *Look) Ready(s *terminal.Screen) bool {
	if l.ready != "" && find.Text(s, l.ready) != nil {
		return true
	}
	// A narrow box has room for only the start of the name, and an agent may have a model of its own.
	box, _ := Prompt(s)
	if box.Empty() {
		return false
	}
	status := strings.TrimSpace(s.Rows[box.Max.Y][box.Min.X:box.Max.X].String())
	return strings.Contains(status, " · ") && !strings.Contains(status, "No provider selected") ||
		len(status) > 3 && strings.HasPrefix(l.ready, strings.TrimRight(status, "…"))
}

// Disconnected reports whether the TUI says that it has lost its server.
func (l *Look) Disconnected(s *terminal.Screen) bool {
	return find.Text(s, "Connection lost…") != nil
}

var (
	placeholder = regexp.MustCompile(`^(Ask anything|Run a command)(…|\.\.\.)`)
	badTheme    = regexp.MustCompile(`Failed to load theme: (\S+)`)
)

// Prompt is where the prompt box takes text, and whether any is there. The box
// is a bar of ┃ that ends in ╹; its last row names the agent and the model.
func Prompt(s *terminal.Screen) (box image.Rectangle, typed bool) {
	for y, row := range slices.Backward(s.Rows) {
		left := slices.IndexFunc(row, func(c terminal.Cell) bool { return c.Text != " " })
		if left < 0 || row[left].Text != "╹" || y < 2 || left+1 >= len(row) {
			continue
		}
		right, ground := left+1, s.Rows[y-1][left+1].Style.BG
		for right < len(row) && s.Rows[y-1][right].Style.BG == ground {
			right++
		}
		top := y - 1
		// A list of completions sits right on top, with a bar on both sides.
		for top > 0 && s.Rows[top-1][left].Text == "┃" && s.Rows[top-1][right-1].Text != "┃" {
			top--
		}
		box = image.Rect(left+1, top, right, y-1)
		for _, row := range s.Rows[box.Min.Y:box.Max.Y] {
			if text := strings.TrimSpace(row[box.Min.X:box.Max.X].String()); text != "" {
				return box, !placeholder.MatchString(text)
			}
		}
		break
	}
	return box, false
}

// InterruptHint is what the footer says during a turn.
var InterruptHint = regexp.MustCompile(`esc (again to )?interrupt`)

// OffersInterrupt reports whether the rows below the prompt box say that Esc interrupts.
func OffersInterrupt(s *terminal.Screen) bool {
	box, _ := Prompt(s)
	return !box.Empty() && slices.ContainsFunc(s.Rows[box.Max.Y:], func(row terminal.Row) bool { return InterruptHint.MatchString(row.String()) })
}

// toastRow is a row of a toast, which is a box with a bar on both sides in the upper right corner.
var toastRow = regexp.MustCompile(`^.{5,}┃  (\S(?: ?[^ ┃])*)  [^┃]*┃$`)

// Toast is the first line of the toast on a screen, or "".
func Toast(s *terminal.Screen) string {
	for _, row := range s.Rows[:min(len(s.Rows), 5)] {
		if slices.ContainsFunc(row[max(0, len(row)-3):], func(c terminal.Cell) bool { return c.Text == "┃" }) {
			if match := toastRow.FindStringSubmatch(row.String()); match != nil {
				return match[1]
			}
		}
	}
	return ""
}

const themeProblem = "the theme "

// AboutTheme reports whether a load problem is that of a theme.
func AboutTheme(problem string) bool { return strings.HasPrefix(problem, themeProblem) }

// Complaint is the load problem that a screen tells of, or "". A bad theme is reported nowhere else.
func Complaint(s *terminal.Screen) string {
	for _, row := range s.Rows[:min(len(s.Rows), 6)] {
		if text := row.String(); strings.HasSuffix(text, "┃") {
			if match := badTheme.FindStringSubmatch(text); match != nil {
				return themeProblem + match[1] + ". Check its file against the themes of this OpenCode."
			}
		}
	}
	return ""
}

// Keystrokes is a piece of text, and whether it must be pasted to arrive.
type Keystrokes struct {
	Text  string
	Paste bool
}

// tabbed is white space with a tab in it, and one neighbour: a paste of nothing but white space is dropped.
var tabbed = regexp.MustCompile(`\s*\t\s*\S|\S\s*\t\s*$`)

// Typing splits text so that all of it lands in the prompt box, where the Tab key is a command.
// So is "!" at the box's start, and OpenCode learns that the cursor has left there only after a whole read.
func Typing(text string) []Keystrokes {
	var pieces []Keystrokes
	done := 0
	for _, span := range tabbed.FindAllStringIndex(text, -1) {
		pieces = append(pieces, Keystrokes{Text: text[done:span[0]]}, Keystrokes{text[span[0]:span[1]], true})
		done = span[1]
	}
	pieces = append(pieces, Keystrokes{Text: text[done:]})
	pieces = slices.DeleteFunc(pieces, func(piece Keystrokes) bool { return piece.Text == "" })
	if len(pieces) == 0 || pieces[0].Paste {
		return pieces
	}
	if at := 1 + strings.IndexByte(pieces[0].Text[1:], '!'); at > 0 {
		return slices.Replace(pieces, 0, 1, Keystrokes{Text: pieces[0].Text[:at]}, Keystrokes{Text: pieces[0].Text[at:]})
	}
	return pieces
}
