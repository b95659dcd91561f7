package compare

import (
	"fmt"
	"strconv"
	"strings"
)

// span is the zero-based rows or columns [start, end). People see it counted from 1.
type span struct{ start, end int }

// String is "3" or "3-12".
func (s span) String() string {
	if s.end-s.start == 1 {
		return strconv.Itoa(s.end)
	}
	return fmt.Sprintf("%d-%d", s.start+1, s.end)
}

// named is "row 3" or "rows 3-12".
func (s span) named(noun string) string {
	return plural(noun, s.end-s.start) + " " + s.String()
}

// parseSpan reverses String. It refuses a span that is not inside within.
func parseSpan(text string, within span) (span, bool) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	return span{first - 1, last}, firstErr == nil && lastErr == nil && within.start < first && first <= last && last <= within.end
}

// run is a stretch of places that have the same value.
type run[T comparable] struct {
	span
	value T
}

// findRuns asks for the value of places 0 to n-1, in order, and gives the runs of
// each value but zero. A place that does not count neither starts nor ends a run.
func findRuns[T comparable](n int, at func(int) (value T, counts bool)) []run[T] {
	var runs []run[T]
	var previous, zero T
	for i := range n {
		value, counts := at(i)
		switch {
		case !counts:
			continue
		case value == zero:
		case value == previous:
			runs[len(runs)-1].end = i + 1
		default:
			runs = append(runs, run[T]{span{i, i + 1}, value})
		}
		previous = value
	}
	return runs
}
