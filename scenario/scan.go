package scenario

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// scanner finds words that YAML would drop, misread or stumble over. It runs
// before YAML, which stops at its first error and is silent about what it
// drops. Each such line is mended as its message says, so that the rest of the
// file can be checked too.
type scanner struct {
	*report
	source  *source
	anchors map[string]bool // defined so far
	aliases map[string]bool // used anywhere
	faults  map[int][]fault // by index of line
	row     int             // index of the line being read
	parent  int             // column of the key or dash that owns the value being read
	fatal   bool            // a mistake that cannot be mended
}

// fault is a part of a line, what is wrong with it and what to write instead.
type fault struct {
	start, end          int
	reason, replacement string
}

var (
	aliasUse    = regexp.MustCompile(`\*([\w-]+)\s*(?:$|[,\]}#])`)
	anchorStart = regexp.MustCompile(`^&([\w-]+)(?:[ \t]+|$)`)
	blockHeader = regexp.MustCompile(`^[|>](?:[1-9][+-]?|[+-][1-9]?)?$`)
	codeFence   = regexp.MustCompile("^```\\w*\\s*$")
	// falseGap is a no-break space, or the like, after a list's dash or a key's colon.
	falseGap    = regexp.MustCompile(`^[ -]*(?:-|\w+:)([^\PZ ])`)
	validEscape = regexp.MustCompile(`\\(?:[0abtnvfre "'/\\N_LP\t]|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|$)`)
)

const falseSpace = "this only looks like a space, as happens to text copied from a web page. "

// scan returns the mended lines, and whether YAML should read them.
func (r *report) scan(src *source) ([]string, bool) {
	s := &scanner{report: r, source: src, anchors: map[string]bool{}, aliases: map[string]bool{}, faults: map[int][]fault{}, parent: -1}
	for _, line := range src.lines {
		if strings.Contains(line, "*") {
			for _, use := range aliasUse.FindAllStringSubmatch(line, -1) {
				s.aliases[use[1]] = true
			}
		}
	}
	for ; s.row < len(src.lines) && !s.stopped() && len(s.faults) <= MaxProblems; s.row++ {
		s.scanLine()
	}
	lines, mended := slices.Clone(src.lines), map[int]bool{}
	for row, line := range src.lines {
		faults := s.faults[row]
		if faults == nil {
			continue
		}
		var text strings.Builder
		done := 0
		for _, f := range faults {
			text.WriteString(line[done:f.start] + f.replacement)
			done = f.end
		}
		lines[row], mended[row+1] = text.String()+line[done:], true
		r.addf(src.at(row+1, faults[0].start, faults[0].end), "%s%s", faults[0].reason, lineToWrite(lines[row]))
	}
	src.mended = mended
	return lines, !s.fatal && !s.stopped()
}

func (s *scanner) line() string { return s.source.lines[s.row] }

func (s *scanner) mend(start, end int, reason, replacement string) {
	s.faults[s.row] = append(s.faults[s.row], fault{start, end, reason, replacement})
}

// needsQuotes records that a part of the line is text.
func (s *scanner) needsQuotes(start, end int, reason string) {
	text := s.line()[start:end]
	if inner, curly := withoutCurlyQuotes(text); curly {
		s.mend(start, end, "these are curly quotes, which YAML would keep as part of the text. Use straight ones:", quote(inner))
		return
	}
	s.mend(start, end, reason+". Put the text in quotes:", quote(text))
}

func (s *scanner) giveUp(start, end int, message string) {
	s.addf(s.source.at(s.row+1, start, end), "%s", message)
	s.fatal = true
}

func skipSpaces(line string, at int) int { return len(line) - len(strings.TrimLeft(line[at:], " \t")) }

// startsWith reports whether text starts with the mark as a word of its own.
func startsWith(text, mark string) bool {
	rest, found := strings.CutPrefix(text, mark)
	return found && (rest == "" || isSpace(rest[0]))
}

func (s *scanner) scanLine() {
	line := s.line()
	content := strings.TrimSpace(line)
	if strings.Trim(line, " \t") == "" || strings.HasPrefix(content, "#") && line[indentation(line)] == '#' ||
		startsWith(line, "---") || startsWith(line, "...") || strings.HasPrefix(line, "%YAML") {
		return
	}
	if codeFence.MatchString(line) {
		s.giveUp(0, len(line), "this line marks code in a chat or on a web page, and is no part of a scenario. Delete it.")
		return
	}
	if gap := falseGap.FindStringSubmatchIndex(line); gap != nil {
		s.giveUp(gap[2], gap[3], falseSpace+"Delete it, and type a space.")
		return
	}
	at, dashed := indentation(line), false
	for startsWith(line[at:], "-") {
		s.parent, dashed = at, true
		at += 1 + indentation(line[at+1:])
	}
	if first, size := utf8.DecodeRuneInString(line[at:]); first == '\t' {
		s.giveUp(at, at+1, tabMessage)
		return
	} else if unicode.IsSpace(first) {
		s.giveUp(at, at+size, falseSpace+"Type the line's indentation again.")
		return
	}
	if anchor := anchorStart.FindStringSubmatch(line[at:]); anchor != nil && s.aliases[anchor[1]] {
		s.anchors[anchor[1]] = true
		at += len(anchor[0])
	}
	if end := keyEnd(line[at:]); end > 0 {
		s.parent = at
		if key := strings.TrimRight(line[at:at+end-1], " \t"); !strings.ContainsAny(key[:1], `"'`) && !s.isAlias(key) {
			if reason := startFault(key); reason != "" && dashed {
				s.needsQuotes(at, at+commentStart(line[at:]), reason)
				return
			} else if reason != "" {
				s.needsQuotes(at, at+len(key), reason)
			}
		}
		at = skipSpaces(line, at+end)
	} else if !dashed && at <= s.parent && strings.IndexAny(line[at:], "[{") != 0 {
		return // neither key nor value: YAML's error says so
	}
	s.scanValue(at)
}

// keyEnd returns the offset after the colon of the key that starts text, or 0.
func keyEnd(text string) int {
	from := 1
	switch {
	case text == "" || strings.ContainsAny(text[:1], "[{#"):
		return 0
	case text[0] == '"' || text[0] == '\'':
		if from = skipSpaces(text, max(0, quoteEnd(text))); !startsWith(text[from:], ":") {
			return 0
		}
	}
	for i := from; i < len(text); i++ {
		if text[i] == '#' && isSpace(text[i-1]) {
			break
		} else if text[i] == ':' && startsWith(text[i:], ":") {
			return i + 1
		}
	}
	return 0
}

func (s *scanner) isAlias(text string) bool {
	name, starred := strings.CutPrefix(text, "*")
	return starred && s.anchors[name]
}

// below returns the index of the next line with content if that line belongs
// to the value being read, or 0.
func (s *scanner) below() int {
	for row := s.row + 1; row < len(s.source.lines); row++ {
		line := s.source.lines[row]
		content := strings.TrimLeft(line, " \t")
		if content == "" || content[0] == '#' {
			continue
		}
		ownedByKey := s.parent >= 0 && s.parent < len(s.line()) && s.line()[s.parent] != '-'
		if depth := indentation(line); depth > s.parent || depth == s.parent && ownedByKey && startsWith(content, "-") {
			return row
		}
		break
	}
	return 0
}

// scanValue reads the value that starts at the offset, outside brackets.
func (s *scanner) scanValue(start int) {
	line, at := s.line(), start
	end := start + commentStart(line[start:])
	if anchor := anchorStart.FindStringSubmatch(line[at:]); anchor != nil && (s.aliases[anchor[1]] || at+len(anchor[0]) >= end && s.below() > 0) {
		s.anchors[anchor[1]] = true
		at += len(anchor[0])
	}
	if strings.HasPrefix(line[at:], "!!str ") {
		at = skipSpaces(line, at+len("!!str "))
	}
	if at >= end {
		return
	}
	switch text := line[at:end]; {
	case text[0] == '#' && (len(line) > at+1 && isSpace(line[at+1]) || s.below() > 0):
	case text[0] == '"' || text[0] == '\'':
		s.scanQuoted(at, end)
	case text[0] == '[' || text[0] == '{':
		s.scanFlow(at, end)
	case blockHeader.MatchString(text) && s.skipBlock(text):
	case s.isAlias(text):
	default:
		if reason := plainFault(text); reason != "" {
			s.needsQuotes(at, end, reason)
		} else if _, curly := withoutCurlyQuotes(text); curly {
			s.needsQuotes(at, end, "")
		} else {
			if at == indentation(line) {
				s.scanHashLines(-1)
			}
			s.scanContinuation()
		}
	}
}

// endsLine reports whether no more than a comment follows the quote or bracket that closes at the offset.
func (s *scanner) endsLine(after int) bool {
	line := s.line()
	if rest := strings.TrimSpace(line[after:]); rest != "" && (rest[0] != '#' || !isSpace(line[after])) {
		return false
	}
	at := skipSpaces(line, after)
	if next, size := utf8.DecodeRuneInString(line[at:]); unicode.IsSpace(next) {
		s.giveUp(at, at+size, falseSpace+"Delete it.")
	}
	return true
}
