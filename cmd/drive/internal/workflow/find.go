// Package workflow runs files of steps on the user's own OpenCode, keeps each run so that it can be resumed, and shows it.
package workflow

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"drive/cmd/drive/internal/suite"
	"drive/scenario"
)

var kebabCase = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)

// Named is a workflow that can be run by its name.
type Named struct {
	Name string `json:"name"`
	File string `json:"file"`
}

// NameOf is the name of the workflow in a file.
func NameOf(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

// All lists the project's workflows and then the user's, without those that an earlier one hides.
func All(project string) []Named {
	all := []Named{}
	roots := []string{project}
	if home, err := os.UserHomeDir(); err == nil {
		roots = append(roots, home)
	}
	for _, root := range roots {
		folder := filepath.Join(root, scenario.WorkflowFolder)
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			name := NameOf(entry.Name())
			if suite.IsScenario(entry.Name()) && kebabCase.MatchString(name) && !slices.ContainsFunc(all, func(n Named) bool { return n.Name == name }) {
				all = append(all, Named{name, filepath.Join(folder, entry.Name())})
			}
		}
	}
	return all
}

// Find gives the file that an argument means: itself if it ends in .yaml or .yml, else the workflow of that name.
func Find(argument, project string) (string, error) {
	if suite.IsScenario(argument) {
		return argument, nil
	}
	var names []string
	for _, named := range All(project) {
		if named.Name == argument {
			return named.File, nil
		}
		names = append(names, named.Name)
	}
	if !kebabCase.MatchString(argument) {
		return "", fmt.Errorf("%q is neither a .yaml file nor a workflow's name, which has only small letters, digits and dashes, as in audit-routes.%s", argument, scenario.Suggest(argument, names))
	}
	return "", fmt.Errorf("there is no workflow %s.yaml in %s or ~/%s.%s", argument, filepath.Join(project, scenario.WorkflowFolder), scenario.WorkflowFolder, scenario.Suggest(argument, names))
}
