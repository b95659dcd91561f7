package scenario

import "strings"

// quote returns text as a YAML string that means exactly that text.
func quote(text string) string {
	if strings.ContainsAny(text, `"\`) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return `"` + text + `"`
}

// quotedLine returns the line of pos with what stands at pos in quotes, ready
// to end a message.
func quotedLine(pos Pos) string {
	before, at, after := pos.split()
	return lineToWrite(before + quote(at) + after)
}

func lineToWrite(line string) string { return "\n  " + shorten(strings.TrimSpace(line), 1000) }

// quoteEnd returns the offset after the quote that closes text's first, or -1.
func quoteEnd(text string) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[0] == '"' && text[i] == '\\', text[0] == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == text[0]:
			return i + 1
		}
	}
	return -1
}

// commentStart returns where text ends, less a "# " comment and the spaces before it.
func commentStart(text string) int {
	end := len(text)
	for i := 1; i+1 < len(text); i++ {
		if text[i] == '#' && isSpace(text[i-1]) && isSpace(text[i+1]) {
			end = i
			break
		}
	}
	return len(strings.TrimRight(text[:end], " \t"))
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

// valueEnd returns where the value that starts a line's rest ends on that line.
func valueEnd(rest string) int {
	if rest == "" || !strings.ContainsAny(rest[:1], `"'[{`) {
		return commentStart(rest)
	}
	depth := 0
	for i := 0; i < len(rest); i++ {
		switch rest[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case '"', '\'':
			if i == 0 || strings.ContainsAny(rest[i-1:i], " [{,:") {
				i += max(1, quoteEnd(rest[i:])) - 1
			}
		}
		if depth == 0 {
			return i + 1
		}
	}
	return commentStart(rest)
}
