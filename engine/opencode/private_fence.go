package opencode

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"drive/engine/sandbox"
)

const (
	fenceFolder = "fence"
	// fenceLoaded is written by the plugin, once it is in force.
	fenceLoaded = "fence-loaded"
)

func (i *Install) writeFence(scratch sandbox.Folder, workspace string) error {
	constants, _ := json.Marshal([]string{workspace, filepath.Join(string(scratch), fenceLoaded)})
	source, _ := plugins.ReadFile("plugin/fence.js")
	return scratch.Write(fenceFolder+"/index.js", fmt.Appendf(nil, "const [workspace, loadedFile] = %s\n%s\nexport default fences[%d]\n", constants, source, i.Line.Major()))
}

func (p *Private) checkFence(scratch sandbox.Folder) error {
	if scratch.Has(fenceLoaded) {
		return nil
	}
	return fmt.Errorf("OpenCode did not load the plugin that keeps it inside the workspace. Allow plugins: unset OPENCODE_PURE, and turn none off in your settings.\nThe last that it printed:\n%s", p.Log.LastLines(5))
}
