package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"drive/engine/opencode"
	"drive/scenario"
)

// checkLoaded fails if OpenCode could not load a plugin, a theme or its settings.
func (r *Run) checkLoaded(ctx context.Context) error {
	var problems []string
	if server, client := r.host.running(); server != nil {
		var err error
		if problems, err = client.LoadProblems(ctx, server.Log); err != nil {
			return err
		}
	}
	for _, tui := range r.allTUIs() {
		problems = append(problems, tui.loadProblems()...)
	}
	if len(problems) == 0 {
		return nil
	}
	for i, problem := range problems {
		problems[i] = strings.NewReplacer("file://", "", r.host.box.Project+"/", "", r.host.box.Home, "~").Replace(problem)
	}
	slices.Sort(problems)
	return r.Plan.KeyPos(r.blame(problems[0])...).Problemf("OpenCode could not load %s", strings.Join(slices.Compact(problems), "\nNor could it load "))
}

// blame is the key of the header that most likely brought what a load problem names.
func (r *Run) blame(problem string) []string {
	inProject, inHome := longestNamed(problem, r.Header.Project.Files), longestNamed(problem, r.Header.Home.Files)
	switch {
	case len(inHome) > len(inProject):
		return []string{"home", "files", inHome}
	case inProject != "":
		return []string{"project", "files", inProject}
	case opencode.AboutTheme(problem) && r.Header.TUIConfig != nil:
		return []string{"tuiConfig"}
	case r.Header.Config != nil:
		return []string{"config"}
	}
	return []string{"project"}
}

// longestNamed is the longest name of a file that the text has, or "". "a.js" is also in "plugins/data.js".
func longestNamed(text string, files map[scenario.LocalPath]scenario.File) (longest string) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if len(name) > len(longest) && strings.Contains(text, string(name)) {
			longest = string(name)
		}
	}
	return longest
}

func (t *TUI) loadProblems() []string {
	problems := opencode.LoggedProblems(&t.stderr)
	if complaint := t.complaint.Load(); complaint != nil {
		problems = append(problems, *complaint)
	}
	return problems
}
