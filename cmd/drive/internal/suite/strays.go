package suite

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"drive/engine"
	"drive/engine/compare"
)

// Strays lists the folders of goldens, such as size=60x20, that belong to no combination of their scenario's matrix.
// The plans must be all that their files have.
func Strays(plans []*engine.Plan) (strays []string) {
	variants := map[string][]string{}
	for _, plan := range plans {
		variants[plan.Path] = append(variants[plan.Path], plan.Variant)
	}
	for file, known := range variants {
		folder, _ := compare.Folder(file, "")
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			name := entry.Name()
			if entry.IsDir() && strings.Contains(name, "=") && !slices.Contains(known, name) {
				strays = append(strays, filepath.Join(folder, name))
			}
		}
	}
	slices.Sort(strays)
	return strays
}

// Orphans lists the folders of goldens whose scenario file is gone, in each golden/ that the plans use.
func Orphans(plans []*engine.Plan) []string {
	roots, orphans, files := map[string]bool{}, map[string]bool{}, stems{}
	for _, plan := range plans {
		if root, _, err := compare.Root(plan.Path); err == nil {
			roots[root] = true
		}
	}
	for root := range roots {
		owned := func(folder string) bool {
			return files.has(filepath.Join(root, "..", DefaultFolder, folder)) || files.has(filepath.Join(root, "..", folder))
		}
		_ = fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
			folder := filepath.Dir(file)
			if err != nil || !entry.Type().IsRegular() || owned(folder) {
				return nil //nolint:nilerr // What cannot be read is no news about goldens.
			}
			if strings.Contains(filepath.Base(folder), "=") {
				folder = filepath.Dir(folder)
			}
			if folder != "." && !owned(folder) && engine.IsGolden(filepath.Join(root, file)) {
				orphans[filepath.Join(root, folder)] = true
			}
			return nil
		})
	}
	return slices.Sorted(maps.Keys(orphans))
}

// stems has, for each folder that was asked about, the names of its files in lower case and without extension.
type stems map[string]map[string]bool

// has reports whether there is a file at path with any extension.
func (s stems) has(path string) bool {
	folder, stem := filepath.Split(path)
	if s[folder] == nil {
		s[folder] = map[string]bool{}
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if name := strings.ToLower(entry.Name()); !entry.IsDir() {
				s[folder][strings.TrimSuffix(name, filepath.Ext(name))] = true
			}
		}
	}
	return s[folder][strings.ToLower(stem)]
}
