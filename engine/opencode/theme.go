package opencode

import "fmt"

// CheckTheme refuses the other line's way to choose a theme in a TUI's settings. This one would pass over it in silence.
func (i *Install) CheckTheme(tui map[string]any) error {
	_, isV2Form := tui["theme"].(object)
	if _, isV2 := i.Line.(v2); tui["theme"] == nil || isV2Form == isV2 {
		return nil
	}
	return fmt.Errorf("OpenCode %s would ignore this theme. For OpenCode 2 write {theme: {name: nord}}, and for OpenCode 1 {theme: nord}. To skip the scenario on the other, add a line such as: opencode: {versions: [2]}", i.Version)
}
