package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"drive/engine/opencode"
	"drive/engine/sandbox"
	"drive/engine/verbatim"
	"drive/scenario"
)

// layFixtures fills the sandbox with the header's files and settings.
func (r *Run) layFixtures(ctx context.Context) (err error) {
	header, box := r.Header, r.host.box
	if err := lay(r.Home(), header.Home.From, header.Home.Files); err != nil {
		return place(r.Plan.KeyPos("home"), err)
	}
	if err := lay(r.Project(), header.Project.From, header.Project.Files); err != nil {
		return place(r.Plan.KeyPos("project"), err)
	}
	if r.Plan.UsesOpenCode() {
		if found := box.Inherited(opencode.Inheritable); found != "" {
			return fmt.Errorf("OpenCode would load %s, which lies above the scenario's temporary folder.\nMove it away, or set TMPDIR to a folder that has nothing like it above it.", found)
		}
		if r.look, err = r.options.Install.Configure(box, opencode.Settings{
			ModelURL: r.url + "/v1", BridgeURL: r.url, Config: header.Config, TUI: header.TUIConfig, Controlled: header.ToolNames(),
			Permissions: permissions(header), RealRetries: header.OpenCode.RetryDelay == "real", Unattended: r.Plan.headless(),
		}); err != nil {
			return place(r.Plan.KeyPos("project"), err)
		}
	}
	if header.Project.Git {
		if err := box.Commit(ctx); err != nil {
			return place(r.Plan.KeyPos("project", "git"), err)
		}
	}
	if r.Plan.UsesOpenCode() {
		if err := opencode.PinProject(box); err != nil {
			return err
		}
	}
	if r.Plan.traits.Has(ReadsChanges) {
		r.before, err = r.Project().Snapshot()
	}
	return err
}

func lay(folder sandbox.Folder, from scenario.DiskPath, files map[scenario.LocalPath]scenario.File) error {
	if from != "" {
		if err := folder.Copy(".", string(from)); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := layFile(folder, string(name), files[name]); err != nil {
			return files[name].Pos.Problemf("%s cannot be made: %v", name, err)
		}
	}
	return nil
}

func layFile(folder sandbox.Folder, name string, file scenario.File) error {
	switch {
	case file.Text != nil:
		return folder.Lay(name, []byte(*file.Text))
	case file.From != "":
		return folder.Copy(name, string(file.From))
	}
	data, err := verbatim.File(file.JSON)
	if err != nil {
		return err
	}
	return folder.Lay(name, data)
}

// permissions puts "*" first, so that the rule for one tool wins over it.
func permissions(header scenario.Header) []opencode.Permission {
	var rules []opencode.Permission
	for _, name := range slices.Sorted(maps.Keys(header.Permissions)) {
		rules = append(rules, opencode.Permission{Tool: ToolName(name), Effect: header.Permissions[name]})
	}
	return rules
}
