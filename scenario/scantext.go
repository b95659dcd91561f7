package scenario

import "strings"

// skipBlock passes over the lines of a | or > text, and reports whether it has any.
func (s *scanner) skipBlock() bool {
	first, depth := s.row, 0
	for row := s.row + 1; row < len(s.source.lines); row++ {
		line := s.source.lines[row]
		if strings.Trim(line, " ") == "" {
			continue
		}
		if indentation(line) <= s.parent {
			break
		}
		if depth == 0 {
			depth = indentation(line)
		}
		if content := line[indentation(line):]; indentation(line) < depth && !strings.ContainsAny(s.source.lines[first], "123456789") {
			if !startsWith(content, "#") {
				s.row = row
				s.giveUp(indentation(line), len(line), "this line is indented less than the first line of its text. Indent it at least as far or, if it is no part of the text, line it up with the key above.")
			}
			continue
		}
		s.row = row
	}
	return s.row > first
}

// scanContinuation reads the further lines of a text without quotes. YAML would
// join a misplaced step to that text without a word.
func (s *scanner) scanContinuation() {
	for row := s.below(); row > 0 && indentation(s.source.lines[row]) > s.parent; row = s.below() {
		s.row = row
		at := skipSpaces(s.line(), 0)
		text := s.line()[at : at+commentStart(s.line()[at:])]
		switch {
		case s.line()[indentation(s.line())] == '\t':
			s.giveUp(indentation(s.line()), at, tabMessage)
		case startsWith(text, "-") || keyEnd(text) > 0:
			s.giveUp(at, at+len(text), "this line is indented so far that YAML reads it as more of the text above. Line it up with the lines that it belongs with.\n"+
				"If it is more text, "+useBlock)
		case hashAt(text) > 0:
			s.giveUp(at+hashAt(text), at+len(text), `YAML reads this "#" as the start of a comment, and drops the rest of the line. To keep it, `+useBlock)
		default:
			continue
		}
		return
	}
}

const useBlock = `put "|" after the colon and all of the text on the lines below it.`

// scanQuoted reads a value that starts with a quote. End is where it would end without.
func (s *scanner) scanQuoted(at, end int) {
	row, line := s.row, s.line()
	after, closed := s.skipQuoted(at)
	if closed {
		if rest := s.line()[after:]; strings.TrimSpace(rest) == "" || isSpace(rest[0]) && strings.TrimSpace(rest)[0] == '#' {
			return
		}
	}
	s.forget(row, at)
	mark, text := line[at:at+1], line[at:end]
	switch {
	case len(text) > 2 && strings.HasSuffix(text, mark) && strings.Count(text, mark) == 3:
		s.mend(at, end, "a quote inside the text ends it too early. Write:", quote(text[1:len(text)-1]))
	case quoteEnd(text) > 0:
		s.needsQuotes(at, end, "YAML ends the text at its second quote, and cannot read the rest")
	case mark == `"`:
		s.mend(at, end, "this quote is never closed. Write:", quote(strings.TrimSuffix(text[1:], "”")))
	default:
		s.mend(at, end, "this quote is never closed. Close it or, if it is part of the text, write:", quote(text))
	}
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
		if inner := line[at+1 : at+length-1]; line[at] == '"' && strings.Contains(inner, `\`) && strings.Contains(validEscape.ReplaceAllString(inner, ""), `\`) {
			s.mend(at, at+length, "inside double quotes, a backslash starts a special character. To keep the backslashes, use single quotes:", quote(strings.ReplaceAll(inner, `\"`, `"`)))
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
