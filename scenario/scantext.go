package scenario

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// skipBlock passes over the lines of a | or > text, and reports whether it has any.
func (s *scanner) skipBlock(header string) bool {
	first, depth := s.row, 0
	statesDepth := strings.ContainsAny(header, "123456789")
	for row := s.row + 1; row < len(s.source.lines); row++ {
		line := s.source.lines[row]
		if strings.Trim(line, " ") == "" {
			continue
		}
		at := indentation(line)
		if at <= s.parent {
			if depth == 0 && at > 0 && isProse(line[at:]) && line[at] != '#' {
				s.row = row
				s.giveUp(at, len(line), fmt.Sprintf("the text under %q must be indented further than the key that it belongs to. Start each of its lines with %d spaces.", header, s.parent+2))
			}
			break
		}
		if depth == 0 {
			depth = at
		}
		if at < depth && !statesDepth {
			if !startsWith(line[at:], "#") {
				s.row = row
				s.giveUp(at, len(line), "this line is indented less than the first line of its text. Indent it at least as far or, if it is no part of the text, line it up with the key above.")
			}
			continue
		}
		s.row = row
	}
	return s.row > first
}

// isProse reports whether text is neither an item of a list nor a key with its value.
func isProse(text string) bool { return !startsWith(text, "-") && keyEnd(text) == 0 }

// scanContinuation reads the further lines of a text without quotes. YAML would
// join a misplaced step to that text without a word.
func (s *scanner) scanContinuation() {
	s.scanHashLines(1)
	for row := s.below(); row > 0 && indentation(s.source.lines[row]) > s.parent; row = s.below() {
		s.row = row
		at := skipSpaces(s.line(), 0)
		text := s.line()[at : at+commentStart(s.line()[at:])]
		switch {
		case s.line()[indentation(s.line())] == '\t':
			s.giveUp(indentation(s.line()), at, tabMessage)
		case !isProse(text):
			s.giveUp(at, at+len(text), "this line is indented so far that YAML reads it as more of the text above. Line it up with the lines that it belongs with.\n"+
				"If it is more text, "+useBlock)
		case hashAt(text) > 0:
			s.giveUp(at+hashAt(text), at+len(text), hashMessage)
		default:
			s.scanHashLines(1)
			continue
		}
		return
	}
}

const (
	useBlock    = `put "|" after the colon and all of the text on the lines below it.`
	hashMessage = `YAML reads this "#" as the start of a comment, and drops the rest of the line. To keep it, ` + useBlock
)

// scanHashLines reads the comments just below (step 1) or above (step -1) a line
// of text without quotes, where "#12" or "## Title" is most likely more of that
// text. A rule of hashes is not, nor is a key or an item that was commented out.
func (s *scanner) scanHashLines(step int) {
	for row := s.row + step; s.parent >= 0 && row >= 0 && row < len(s.source.lines); row += step {
		line := s.source.lines[row]
		at := skipSpaces(line, 0)
		if at < len(line) && line[at] != '#' {
			return
		}
		if rest := strings.TrimLeft(line[at:], "# \t"); at > s.parent && !startsWith(line[at:], "#") && rest != "" && isProse(rest) {
			s.addf(s.source.at(row+1, at, len(line)), "%s\n%s", hashMessage, `If it is a comment, start it with one "#" and a space.`)
			s.fatal = true
		}
	}
}

// scanQuoted reads a value that starts with a quote. End is where it would end without.
func (s *scanner) scanQuoted(at, end int) {
	row, line := s.row, s.line()
	after, closed := s.skipQuoted(at)
	if closed && s.endsLine(after) {
		return
	}
	if closed && s.row == row {
		end = after + commentStart(line[after:]) // a "# " between the quotes is no comment
	}
	s.forget(row, at)
	switch text := line[at:end]; {
	case enclosesQuotes(text):
		s.mend(at, end, "a quote inside the text ends it too early. Write:", quote(text[1:len(text)-1]))
	case quoteEnd(text) > 0:
		s.needsQuotes(at, end, "YAML ends the text at its second quote, and cannot read the rest")
	case text[0] == '\'':
		s.mend(at, end, "this quote is never closed. Close it or, if it is part of the text, write:", quote(text))
	case strings.HasSuffix(text, `\"`) && strings.Count(text, `"`) == 2:
		s.mend(at, end, backslashMessage, quote(text[1:len(text)-1]))
	default:
		inner := strings.TrimSuffix(text[1:], "”")
		mended := `"` + inner + `"`
		if hasBadEscape(inner) || quoteEnd(mended) < 0 {
			mended = quote(inner)
		}
		s.mend(at, end, "this quote is never closed. Write:", mended)
	}
}

// enclosesQuotes reports whether the first and last quotes of text are a pair
// with more of their kind between them: "say "hi" now", but not "this" or "that".
func enclosesQuotes(text string) bool {
	mark, second := text[:1], quoteEnd(text)
	if second < 0 || !strings.HasSuffix(text, mark) {
		return false
	}
	next, _ := utf8.DecodeRuneInString(text[second:])
	return strings.Count(text, mark) == 3 || unicode.In(next, unicode.Letter, unicode.Digit)
}

const backslashMessage = "inside double quotes, a backslash starts a special character. To keep the backslashes, use single quotes:"

func hasBadEscape(text string) bool {
	return strings.Contains(text, `\`) && strings.Contains(validEscape.ReplaceAllString(text, ""), `\`)
}

// forget goes back to a place, and drops what was found after it.
func (s *scanner) forget(row, at int) {
	for ; s.row > row; s.row-- {
		delete(s.faults, s.row)
	}
	faults := s.faults[row]
	for len(faults) > 0 && faults[len(faults)-1].start >= at {
		faults = faults[:len(faults)-1]
	}
	if s.faults[row] = faults; len(faults) == 0 {
		delete(s.faults, row)
	}
}

// skipQuoted moves to the line on which the quote closes, and returns the offset after it.
func (s *scanner) skipQuoted(at int) (after int, closed bool) {
	line := s.line()
	if length := quoteEnd(line[at:]); length > 0 {
		if inner := line[at+1 : at+length-1]; line[at] == '"' && hasBadEscape(inner) {
			s.mend(at, at+length, backslashMessage, quote(strings.ReplaceAll(inner, `\"`, `"`)))
		}
		return at + length, true
	}
	for row := s.row + 1; row < len(s.source.lines); row++ {
		next := s.source.lines[row]
		if strings.TrimSpace(next) != "" && indentation(next) <= s.parent {
			break
		}
		if length := quoteEnd(line[at:at+1] + next); length > 0 {
			s.row = row
			return length - 1, true
		}
	}
	return 0, false
}
