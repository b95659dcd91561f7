package engine

import (
	"maps"
	"os"
	"slices"

	"drive/engine/opencode"
)

// Env is the environment of everything that the run starts.
func (r *Run) Env() []string {
	if r.workflow != nil {
		return append(os.Environ(), r.headerEnv()...)
	}
	env := r.host.box.Env(r.Header.Internet)
	if r.Plan.UsesOpenCode() {
		env = append(env, opencode.Env(r.host.box, r.host.password, r.fileDatabase())...)
	} else {
		env = append(env, "OPENAI_BASE_URL="+r.url+"/v1", "OPENAI_API_KEY=drive")
	}
	return slices.Concat(env, r.host.env, r.headerEnv())
}

func (r *Run) fileDatabase() bool {
	database := r.Plan.Header.OpenCode.Database
	return database == "file" || database == "" && r.Plan.traits.Has(RestartsServer)
}

func (r *Run) headerEnv() (env []string) {
	for _, name := range slices.Sorted(maps.Keys(r.Header.Env)) {
		env = append(env, name+"="+r.Header.Env[name])
	}
	return env
}
