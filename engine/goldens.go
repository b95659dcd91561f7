package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"drive/engine/compare"
	"drive/engine/events"
	"drive/engine/report"
	"drive/scenario"
)

// GoldenMode is what a run does with screenshots and reports.
type GoldenMode int

// The things that a run can do with them.
const (
	// CompareGoldens fails on any difference.
	CompareGoldens GoldenMode = iota
	// UpdateGoldens rewrites the goldens that differ, if every other check passes.
	UpdateGoldens
	// SaveOnly puts them in the output folder and leaves goldens alone.
	SaveOnly
)

// goldens is the state of one run's goldens.
type goldens struct {
	run   *Run
	named map[string]bool
	// failures do not stop the scenario, so that one run shows every difference.
	failures scenario.Problems
	drafts   []draft
}

// draft is a golden to be written when the scenario has passed.
type draft struct {
	golden  events.Golden
	content []byte
}

func (g *goldens) failed() int { return len(g.failures) }

// suffix tells the goldens of OpenCode's lines, and of a program, apart.
func (g *goldens) suffix() string {
	if !g.run.Plan.UsesOpenCode() {
		return ""
	}
	return fmt.Sprintf(".v%d", g.run.options.Install.Line.Major())
}

// claim gives the path of a golden that no earlier step has used.
func (g *goldens) claim(name, extension string) (string, error) {
	file := name + g.suffix() + extension
	if g.run.options.Goldens == SaveOnly {
		return "", nil
	}
	if g.named[strings.ToLower(file)] {
		return "", fmt.Errorf("an earlier step has already used the name %q. Give each its own name.", name)
	}
	g.named[strings.ToLower(file)] = true
	folder, err := compare.Folder(g.run.Plan.Path, g.run.Plan.Variant)
	return filepath.Join(folder, file), err
}

// rewrites reports whether a comparison that ended in err leads to a new golden.
// Under expectFailure a golden may show what should be, so only missing ones are made.
func (g *goldens) rewrites(err error) bool {
	return g.run.options.Goldens == UpdateGoldens && err != nil && (g.run.Header.ExpectFailure == nil || errors.Is(err, compare.ErrMissing))
}

// conclude deals with the outcome of a comparison. pictures are the files that show a mismatch.
func (g *goldens) conclude(pos scenario.Pos, kind string, golden events.Golden, content []byte, outcome error, pictures string) error {
	mismatch, differs := errors.AsType[*compare.Mismatch](outcome)
	if outcome != nil && !differs && !errors.Is(outcome, compare.ErrMissing) {
		return outcome
	}
	path := golden.Path
	golden.Path = displayPath(path)
	update := "drive test -update " + shellescape.Quote(g.run.Plan.Path)
	switch {
	case g.rewrites(outcome):
		golden.Path = path
		g.drafts = append(g.drafts, draft{golden, content})
		return nil
	case differs:
		golden.Status, golden.Diff = events.Mismatched, mismatch.Diff
		g.failures = append(g.failures, pos.Problemf("the %s %q differs from its golden, %s.\n%s\n%s\nIf the change is right, accept it with: %s", kind, golden.Name, golden.Path, mismatch.Diff, pictures, update))
	case outcome != nil:
		golden.Status = events.Missing
		g.failures = append(g.failures, pos.Problemf("the %s %q has no golden yet, at %s.\n%s\nIf that looks right, make it the golden with: %s", kind, golden.Name, golden.Path, pictures, update))
	case path == "":
		golden.Status = events.Saved
	default:
		golden.Status = events.Matched
	}
	g.run.Log.Add(events.Event{Golden: &golden})
	return nil
}

// commit writes the drafts.
func (g *goldens) commit() error {
	for _, draft := range g.drafts {
		change, err := compare.Write(draft.golden.Path, draft.content)
		if err != nil {
			return fmt.Errorf("the golden %s cannot be written, and is left as it was: %w", displayPath(draft.golden.Path), report.Bare(err))
		}
		draft.golden.Path = displayPath(draft.golden.Path)
		draft.golden.Status = map[compare.Change]events.GoldenStatus{compare.Created: events.Created, compare.Updated: events.Updated, compare.Unchanged: events.Matched}[change]
		g.run.Log.Add(events.Event{Golden: &draft.golden})
	}
	return nil
}

var goldenFile = regexp.MustCompile(`(\.v\d+)?\.(txt|json)$`)

// sweep reports the goldens that no step named, and removes them under -update.
// It is for a scenario that ran to its end.
func (g *goldens) sweep() error {
	folder, err := compare.Folder(g.run.Plan.Path, g.run.Plan.Variant)
	if err != nil || g.run.options.Goldens == SaveOnly {
		return err
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		path, match := filepath.Join(folder, entry.Name()), goldenFile.FindStringSubmatch(entry.Name())
		if match == nil || match[1] != g.suffix() || g.named[strings.ToLower(entry.Name())] || !IsGolden(path) {
			continue
		}
		golden := events.Golden{Name: strings.TrimSuffix(entry.Name(), match[0]), Path: displayPath(path), Status: events.Unused}
		if g.run.options.Goldens == UpdateGoldens {
			if err := os.Remove(path); err != nil {
				return err
			}
			golden.Status = events.Removed
		}
		g.run.Log.Add(events.Event{Golden: &golden})
	}
	return nil
}

// IsGolden tells a file that drive wrote from a user's own in a golden folder.
func IsGolden(path string) bool {
	if !goldenFile.MatchString(path) {
		return false
	}
	content, _ := os.ReadFile(path)
	_, err := compare.DecodeScreen(content)
	return err == nil || strings.Contains(string(content[:min(len(content), 64)]), `"`+reportKey+`"`)
}

// displayPath is a path as the user would type it: relative, if it is inside the working folder.
func displayPath(path string) string {
	dir, _ := os.Getwd()
	dir, _ = filepath.EvalSymlinks(dir)
	if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}
