package engine

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"drive/engine/compare"
	"drive/engine/find"
	"drive/engine/terminal"
	"drive/engine/verbatim"
	"drive/scenario"
)

const (
	secretLabel = "<secret>"
	// A shorter value is hidden only where it is a whole word: "1" would ruin every text.
	shortSecret = 4
)

// secrets are the values that must not reach results or goldens.
type secrets struct {
	values []string
	// pattern is nil if there are none.
	pattern *regexp.Regexp
	// grown, if set, has these and those that were added since.
	grown atomic.Pointer[secrets]
}

func newSecrets(values []string) *secrets {
	s := &secrets{}
	var spellings []string
	for _, value := range values {
		// A screen or a diff shows the lines of a value apart.
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); line != "" {
				inJSON, _ := json.Marshal(line)
				asJSON, inQuotes := verbatim.Line(line), strconv.Quote(line)
				s.values = append(s.values, line)
				spellings = append(spellings, line, string(inJSON[1:len(inJSON)-1]), string(asJSON[1:len(asJSON)-1]), inQuotes[1:len(inQuotes)-1])
			}
		}
	}
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	spellings = slices.Compact(spellings)
	for i, spelling := range spellings {
		if spellings[i] = regexp.QuoteMeta(strings.ToValidUTF8(spelling, "\uFFFD")); len(spelling) < shortSecret {
			spellings[i] = `\b` + spellings[i] + `\b`
		}
	}
	if len(spellings) > 0 {
		s.pattern = regexp.MustCompile(strings.Join(spellings, "|"))
	}
	return s
}

func (s *secrets) now() *secrets { return cmp.Or(s.grown.Load(), s) }

// add is for one goroutine at a time, but others may hide meanwhile.
func (s *secrets) add(values ...string) {
	s.grown.Store(newSecrets(slices.Concat(values, s.now().values)))
}

func (s *secrets) hide(text string) string {
	if s = s.now(); s.pattern == nil {
		return text
	}
	return s.pattern.ReplaceAllLiteralString(text, secretLabel)
}

// hideIn gives the problems of an error without secrets.
func (s *secrets) hideIn(err error) (public scenario.Problems) {
	for _, problem := range problemsOf(err) {
		public = append(public, problem.Pos.Problemf("%s", s.hide(problem.Message)))
	}
	return public
}

// hideOnScreen also finds a value that was wrapped over rows.
func (s *secrets) hideOnScreen(screen *terminal.Screen) *terminal.Screen {
	if s = s.now(); s.pattern == nil {
		return screen
	}
	screen = compare.Masked(screen, []compare.Mask{{Pattern: s.pattern, Label: secretLabel}})
	for _, value := range s.values {
		if len(value) >= shortSecret {
			screen = find.Overwrite(screen, value, "*")
		}
	}
	return screen
}

// AddSecret keeps one more value out of messages, screens and recordings.
// It must not be called while another step runs.
func (r *Run) AddSecret(value string) {
	if !slices.Contains(r.Plan.Secrets, value) {
		r.Plan.Secrets = append(r.Plan.Secrets, value)
		r.secrets.add(value)
	}
}

// Hide is text without the run's secrets.
func (r *Run) Hide(text string) string { return r.secrets.hide(text) }

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// HideInJSON is Hide for the strings in JSON, which stays valid and keeps its layout.
func (r *Run) HideInJSON(data []byte) []byte {
	return jsonString.ReplaceAllFunc(data, func(quoted []byte) []byte {
		var text string
		if json.Unmarshal(quoted, &text) != nil || r.Hide(text) == text {
			return quoted
		}
		return verbatim.Line(r.Hide(text))
	})
}

// HideOwn is Hide for only the secrets that drive made up for the run.
func (r *Run) HideOwn(text string) string {
	return strings.NewReplacer(r.host.password, secretLabel, path.Base(r.url), secretLabel).Replace(text)
}

// Public is a screen without the run's secrets, fit to be quoted.
func (r *Run) Public(screen *terminal.Screen) *terminal.Screen {
	public := *r.secrets.hideOnScreen(screen)
	public.Cursor = screen.Cursor // Masking drops it, and a person at a mirror needs it.
	return &public
}
