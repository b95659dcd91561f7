package find

import (
	"strings"

	"github.com/agnivade/levenshtein"

	"drive/engine/terminal"
)

// Nearest is the run of words on a screen that is most like text, or "" if none is much like it.
func Nearest(s *terminal.Screen, text string) string {
	const longest = 200
	wanted := []rune(strings.ToLower(strings.Join(strings.Fields(text), " ")))
	wanted = wanted[:min(len(wanted), longest)]
	best, bestDistance := "", len(wanted)/2+1
	for _, l := range readLines(s) {
		words := strings.Fields(string(l.text))
		for from := range words {
			for to := from + 1; to <= len(words); to++ {
				candidate := strings.Join(words[from:to], " ")
				if distance := levenshtein.ComputeDistance(string(wanted), strings.ToLower(candidate)); distance < bestDistance {
					best, bestDistance = candidate, distance
				}
				if len([]rune(candidate)) > len(wanted) {
					break
				}
			}
		}
	}
	return best
}
