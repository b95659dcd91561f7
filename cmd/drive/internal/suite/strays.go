package suite

import (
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
