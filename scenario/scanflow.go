package scenario

import (
	"regexp"
	"strings"
)

// scanFlow reads a value that starts with [ or {. End is where it would end as text.
func (s *scanner) scanFlow(at, end int) {
	row := s.row
	after, result := s.skipFlow(at, 0)
	if result == abandoned || result == closed && s.endsLine(after) {
		return
	}
	lastRow := s.row
	s.forget(row, at)
	text := s.line()[at:end]
	switch {
	case lastRow > row && result != unclosed:
		s.row = lastRow // no line of text, so YAML's error says more
	case result == unclosed && (lastRow > row || len(text) == 1):
		s.giveUp(at, at+1, "this bracket is never closed. Add the closing one or, if it is text, put it in quotes.")
		s.row = lastRow
	case result == unclosed:
		s.mend(at, end, "this bracket is never closed. Add the closing one or, if this is text, write:", quote(text))
	case strings.HasPrefix(text, "{{") && strings.HasSuffix(text, "}}"):
		s.mend(at, end, `"{{" needs a "$" before it to stand for a value, as in ${{ name }}. If this is text, write:`, quote(text))
	case text[0] == '[':
		s.needsQuotes(at, end, `YAML reads text that starts with "[" as a list`)
	default:
		s.mend(at, end, `YAML reads { } as "name: value" pairs, each with a space after its colon. If this is text, write:`, quote(text))
	}
}

type flowResult uint8

const (
	closed    flowResult = iota
	unclosed             // its lines ended first
	malformed            // it is no list or map
	abandoned            // it is nested beyond the limit
)

// nextKey matches what follows a comma that separates the entries of a map.
var nextKey = regexp.MustCompile(`^\s*(?:$|\}|#\s|(?:"[^"]*"|'[^']*')\s*:|(?:\$\{\{[^{}]*\}\}|[^,{}\[\]])+?:(?:$|[\s,}]))`)

// goesOn matches words after a closing quote, but no next entry that lacks its comma.
var goesOn = regexp.MustCompile(`^\s*[^\s,:\]}#"'][^,:\]}]*[,\]}]`)

// skipFlow moves to the line on which the bracket at the offset closes, and
// returns the offset after it.
func (s *scanner) skipFlow(at, depth int) (int, flowResult) {
	if depth > MaxNesting {
		s.add(tooDeep(s.source.at(s.row+1, at, at+1)))
		s.fatal, s.row = true, len(s.source.lines)
		return 0, abandoned
	}
	inMap, openedOn := s.line()[at] == '{', s.row
	wantKey, paired := inMap, false // an item of a list may be one pair: [click: OK]
	for at++; ; {
		line := s.line()
		at = skipSpaces(line, at)
		if at == len(line) || line[at] == '#' && (at == skipSpaces(line, 0) || startsWith(line[at:], "#") || s.isTrailingComment(at)) {
			if !s.nextFlowLine() {
				return 0, unclosed
			}
			// A key at the start of a line lacks a comma at most, which YAML reports.
			at = skipSpaces(s.line(), 0)
			wantKey = wantKey || inMap && keyEnd(s.line()[at:]) > 0
			continue
		}
		switch c := line[at]; {
		case c == ']' || c == '}':
			if (c == '}') != inMap {
				return 0, malformed
			}
			return at + 1, closed
		case c == ',':
			wantKey, paired = inMap, false
			at++
		case c == ':' && (wantKey || !inMap && !paired && !strings.ContainsAny(lastMark(line[:at]), "[,")):
			wantKey, paired = false, true
			at++
		case c == '[' || c == '{':
			if wantKey {
				return 0, malformed
			}
			var result flowResult
			if at, result = s.scanFlowItem(at, inMap, depth); result != closed {
				return 0, result
			}
		case c == '"' || c == '\'':
			row := s.row
			after, ends := s.skipQuoted(at)
			if !ends {
				return 0, unclosed
			}
			if rest := line[min(len(line), after):]; s.row == row && !wantKey && goesOn.MatchString(rest) {
				s.forget(row, at)
				after = max(after, plainEnd(line, after, inMap, false))
				s.needsQuotes(at, after, "YAML ends the text at its second quote, and cannot read the rest")
			}
			at = after
		default:
			if anchor := anchorStart.FindStringSubmatch(line[at:]); anchor != nil && s.aliases[anchor[1]] {
				s.anchors[anchor[1]] = true
				at += len(anchor[0])
				continue
			}
			if strings.HasPrefix(line[at:], "!!str ") {
				at += len("!!str ")
				continue
			}
			end := plainEnd(line, at, inMap, wantKey || !inMap && !paired)
			if wantKey && s.row == openedOn && !strings.HasPrefix(line[skipSpaces(line, end):], ":") {
				return 0, malformed
			}
			s.checkFlowText(at, end, inMap)
			at = end
		}
	}
}

// scanFlowItem reads a list or map inside another. Where it turns out to be
// text, such as {text: [x] done}, only that part needs quotes.
func (s *scanner) scanFlowItem(at int, inMap bool, depth int) (int, flowResult) {
	row := s.row
	after, result := s.skipFlow(at, depth+1)
	if result == abandoned || result == unclosed || s.row > row {
		return after, result
	}
	if rest := s.line()[skipSpaces(s.line(), after):]; result == closed && (rest == "" || strings.ContainsAny(rest[:1], ",]}#")) {
		return after, closed
	}
	s.forget(row, at)
	end := plainEnd(s.line(), at, inMap, false)
	s.needsQuotes(at, end, "YAML reads text that starts with a bracket as a list or as options")
	return end, closed
}

// isTrailingComment reports whether the # at the offset follows an entry and is no value.
func (s *scanner) isTrailingComment(at int) bool {
	line := s.line()
	return isSpace(line[at-1]) && lastMark(line[:at]) != ":" && !strings.ContainsAny(line[at:], ",]}")
}

// lastMark returns the last byte of text that is not a space, or "".
func lastMark(text string) string {
	text = strings.TrimRight(text, " \t")
	return text[max(0, len(text)-1):]
}

// nextFlowLine moves to the next line if an open bracket can reach it.
func (s *scanner) nextFlowLine() bool {
	for row := s.row + 1; row < len(s.source.lines); row++ {
		line := s.source.lines[row]
		content := strings.TrimSpace(line)
		if content == "" || content[0] == '#' {
			continue
		}
		if indentation(line) <= s.parent && content[0] != ']' && content[0] != '}' {
			break
		}
		s.row = row
		return true
	}
	return false
}

// plainEnd returns where the author most likely meant a text inside brackets
// to end, which is never at its start.
func plainEnd(line string, start int, inMap, isKey bool) int {
	depth, end := 0, start
scan:
	for ; end < len(line); end++ {
		switch c := line[end]; {
		case c == '[' || c == '{':
			depth++
		case end == start:
		case c == '#' && isSpace(line[end-1]) && startsWith(line[end:], "#"):
			break scan
		case depth > 0:
			if c == ']' || c == '}' {
				depth--
			}
		case c == ']' || c == '}',
			c == ':' && isKey && (startsWith(line[end:], ":") || strings.ContainsAny(line[end+1:end+2], ",}")),
			c == ',' && (!inMap || isKey || nextKey.MatchString(line[end+1:])):
			break scan
		}
	}
	return start + len(strings.TrimRight(line[start:end], " \t"))
}

// checkFlowText checks a text without quotes inside brackets.
func (s *scanner) checkFlowText(start, end int, inMap bool) {
	text := s.line()[start:end]
	brackets := "[ ]"
	if inMap {
		brackets = "{ }"
	}
	_, curly := withoutCurlyQuotes(text)
	switch reason := plainFault(text); {
	case s.isAlias(text):
	case reason != "" || curly:
		s.needsQuotes(start, end, reason)
	case strings.Contains(text, "${{"):
		s.needsQuotes(start, end, "inside "+brackets+", YAML takes the braces of ${{ }} for its own")
	case strings.ContainsAny(text, "[]{}"):
		s.needsQuotes(start, end, "inside "+brackets+", YAML takes the brackets in this text for its own")
	case strings.Contains(text, ","):
		s.needsQuotes(start, end, "inside "+brackets+", YAML ends a text at its first comma")
	case strings.Contains(text, "?"):
		s.needsQuotes(start, end, "inside "+brackets+", YAML cannot read a question mark")
	case text[0] == ':':
		s.needsQuotes(start, end, "inside "+brackets+", YAML does not allow text to start with a colon")
	}
}
