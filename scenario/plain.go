package scenario

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// startFault says why text without quotes cannot start as it does, or returns "".
func startFault(text string) string {
	switch mark := text[:1]; {
	case mark == "#":
		return `YAML reads "#" as the start of a comment, and drops the rest of the line`
	case mark == "!":
		return `YAML reads a word that starts with "!" as a type, and drops it`
	case mark == "&":
		return `YAML reads a word that starts with "&" as a label, and drops it`
	case mark == "*":
		return `YAML reads text that starts with "*" as the name of an earlier value`
	case mark == "|" || mark == ">":
		return fmt.Sprintf("YAML reads %q as the start of a text on the lines below", mark)
	case strings.ContainsAny(mark, "%@`,]}"), strings.ContainsAny(mark, "-?:") && startsWith(text, mark):
		return fmt.Sprintf("YAML does not allow text to start with %q", mark)
	}
	return ""
}

// plainFault says why text cannot stand without quotes, or returns "".
func plainFault(text string) string {
	if reason := startFault(text); reason != "" {
		return reason
	}
	if at := hashAt(text); at > 0 {
		return fmt.Sprintf(`YAML would drop %q as a comment (a real one has a space after the "#")`, shorten(text[at:], 30))
	}
	if keyEnd(text) > 0 {
		return "YAML reads the colon in this text as the end of a name"
	}
	return ""
}

// hashAt returns the offset of a # that follows a space, or 0.
func hashAt(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == '#' && isSpace(text[i-1]) {
			return i
		}
	}
	return 0
}

// withoutCurlyQuotes unwraps text that a word processor's quotes enclose.
func withoutCurlyQuotes(text string) (string, bool) {
	first, head := utf8.DecodeRuneInString(text)
	last, tail := utf8.DecodeLastRuneInString(text[head:])
	for _, family := range []string{"“”„", "‘’‚"} {
		if strings.ContainsRune(family, first) && strings.ContainsRune(family, last) {
			return text[head : len(text)-tail], true
		}
	}
	return text, false
}
