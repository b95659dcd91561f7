// Package suite runs many scenarios: it finds, selects, schedules and retries them.
package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"drive/engine"
	"drive/engine/compare"
	"drive/scenario"
)

// DefaultFolder is searched when no file is named.
const DefaultFolder = "scenarios"

// Files lists the scenario files that the arguments name, each once. Folders
// are searched. A name that starts with _ is for includes and fixtures, and counts only if it is the sole argument.
func Files(args []string) ([]string, error) {
	if len(args) == 0 {
		if _, err := os.Stat(DefaultFolder); err != nil {
			return nil, fmt.Errorf(`name the scenario files to use: there is no %q folder here. To start one, run "drive new scenarios/hello.yaml".`, DefaultFolder)
		}
		args = []string{DefaultFolder}
	}
	var files []string
	seen := map[string]bool{}
	add := func(path string) {
		if absolute, _ := filepath.Abs(path); !seen[absolute] {
			seen[absolute] = true
			files = append(files, filepath.Clean(path))
		}
	}
	for _, arg := range args {
		info, err := os.Stat(arg)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			near, _ := filepath.Glob(filepath.Join(filepath.Dir(arg), "*"))
			advice := scenario.Suggest(arg, near)
			if meant, _ := filepath.Glob(filepath.Join(DefaultFolder, strings.TrimSuffix(arg, ".yaml")+".y*ml")); meant != nil {
				advice = fmt.Sprintf(" Did you mean %q?", meant[0])
			}
			return nil, fmt.Errorf("there is no file or folder %s.%s", arg, advice)
		case err != nil:
			return nil, err
		case len(args) > 1 && strings.HasPrefix(filepath.Base(arg), "_"):
		case !info.IsDir():
			add(arg)
		default:
			if err := search(arg, add); err != nil {
				return nil, err
			}
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("there is no scenario, a file ending in .yaml or .yml, in %s.", strings.Join(args, ", "))
	}
	return files, nil
}

// IsScenario reports whether a file is named as a scenario is.
func IsScenario(path string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
}

func search(folder string, add func(string)) error {
	return fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		name := entry.Name()
		aside := strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") || name == "node_modules"
		if aside && entry.IsDir() {
			return fs.SkipDir
		}
		if !aside && !entry.IsDir() && IsScenario(name) {
			add(filepath.Join(folder, path))
		}
		return nil
	})
}

// Load reads and checks files. The error has the mistakes of all of them.
func Load(language *engine.Language, files []string, in scenario.Inputs) ([]*engine.Plan, error) {
	plans, problems := make([][]*engine.Plan, len(files)), make([]error, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		group.Go(func() error {
			plans[i], problems[i] = language.Plans(file, in)
			return nil
		})
	}
	_ = group.Wait()
	var all scenario.Problems
	for _, err := range problems {
		if some, ok := errors.AsType[scenario.Problems](err); ok {
			all = append(all, some...)
		} else if err != nil {
			return nil, err
		}
	}
	if all = append(all, sharedGoldens(plans)...); len(all) > 0 {
		return nil, all
	}
	return slices.Concat(plans...), nil
}

// sharedGoldens finds files such as a.yaml and a.yml, whose goldens would overwrite each other.
func sharedGoldens(files [][]*engine.Plan) scenario.Problems {
	var problems scenario.Problems
	owners := map[string]string{}
	for _, plans := range files {
		if len(plans) == 0 {
			continue
		}
		plan := plans[0]
		folder, _ := compare.Folder(plan.Path, "")
		if owner, taken := owners[strings.ToLower(folder)]; taken {
			problems = append(problems, plan.KeyPos().Problemf("this file and %s would share one folder of goldens. Rename one of them.", owner))
		}
		owners[strings.ToLower(folder)] = plan.Path
	}
	return problems
}
