package engine

import (
	"context"
	"slices"
	"strings"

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
	for key, files := range map[string]map[scenario.LocalPath]scenario.File{"project": r.Header.Project.Files, "home": r.Header.Home.Files} {
		for name := range files {
			if strings.Contains(problem, string(name)) {
				return []string{key, "files", string(name)}
			}
		}
	}
	switch {
	case strings.HasPrefix(problem, "the theme") && r.Header.TUIConfig != nil:
		return []string{"tuiConfig"}
	case r.Header.Config != nil:
		return []string{"config"}
	}
	return []string{"project"}
}
