package scenario

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// guesses are words that people try for a step, a setting or an option, and the names that they may mean.
var guesses = map[string][]string{
	"send": {"submit"}, "prompt": {"submit"}, "ask": {"submit"}, "user": {"submit"}, "message": {"submit"},
	"say": {"submit", "queue"}, "answer": {"queue"}, "respond": {"queue"}, "response": {"queue"}, "assistant": {"queue"},
	"expect": {"waitFor"}, "assert": {"waitFor"}, "check": {"waitFor"}, "see": {"waitFor"}, "wait": {"waitFor", "sleep"},
	"key": {"press"}, "enter": {"press"}, "snapshot": {"screenshot"}, "allow": {"click"}, "approve": {"click"},
	"size": {"viewport"}, "video": {"record"}, "theme": {"tuiConfig"}, "model": {"config"}, "settings": {"config"},
	"file": {"path"}, "text": {"contains", "content"}, "tool": {"toolCall", "name", "call"}, "args": {"input"}, "arguments": {"input"},
}

// Suggest returns ` Did you mean "x"?` for the choice that word most likely
// misspells, or "" if none is near.
func Suggest(word string, choices []string) string {
	if best := nearest(word, choices); best != "" {
		return didYouMean(best)
	}
	return ""
}

func nearest(word string, choices []string) string {
	const longestName = 100
	if len(word) > longestName {
		return ""
	}
	word = strings.ToLower(word)
	best, least := "", min(3, max(1, len(word)/3))+1
	for _, choice := range choices {
		lower := strings.ToLower(choice)
		distance := levenshtein.ComputeDistance(word, lower)
		if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(word))), slices.Sorted(slices.Values([]byte(lower)))) {
			distance = 1 // two letters swapped
		}
		if distance < least && distance < len(choice) || distance == 0 && least > 0 {
			best, least = choice, distance
		}
	}
	return best
}

// meant returns the names that word may stand for: the one that it misspells, or else those that it is a guess at.
func meant(word string, names []string) []string {
	if best := nearest(word, names); best != "" {
		return []string{best}
	}
	return slices.DeleteFunc(slices.Clone(guesses[strings.ToLower(word)]), func(name string) bool { return !slices.Contains(names, name) })
}

func didYouMean(names ...string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return " Did you mean " + listing(quoted, "or") + "?"
}

// StepAdvice says what to do about a word that is not the name of a step. It starts with a space.
func (l *Loader) StepAdvice(word string) string {
	if documentShape().option(word) != nil && word != "steps" {
		return ` It is a setting, which goes above "steps", with no dash or indent. "drive steps header" explains those.`
	}
	if names := meant(word, l.names); len(names) > 0 {
		return didYouMean(names...)
	}
	for _, name := range l.names {
		if slices.Contains(shapeOf(l.verbs[name].Options).keys(), word) {
			return fmt.Sprintf(` It is an option, as in "%s: {%s: ...}". "drive steps %[1]s" explains it.`, name, word)
		}
	}
	return ` Run "drive steps" to list them all.`
}

// nestingAdvice says which of a struct's options a stray key belongs under, or is "".
func (s *shape) nestingAdvice(key string) string {
	for _, o := range s.options {
		if o.shape.kind == structShape && slices.Contains(o.shape.keys(), key) {
			return fmt.Sprintf(` %[2]q goes under %[1]q, as in "%[1]s: {%[2]s: ...}".`, o.name, key)
		}
	}
	for _, o := range s.options {
		if o.shape.kind == mapShape && (o.name == "input" || o.name == "files" && strings.ContainsAny(key, "./")) {
			return fmt.Sprintf(` If %[2]q is part of the %[1]s, write "%[1]s: {%[2]s: ...}".`, o.name, key)
		}
	}
	return ""
}
