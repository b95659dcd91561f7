package engine

import "drive/engine/events"

// Pool keeps warm servers.
type Pool struct{}

func (r *Run) lease() (*host, error) { return newHost() }

func (r *Run) release(passed bool) {
	if server := r.host.disown(); server != nil {
		server.Kill()
	}
	if r.options.Keep {
		r.host.box.Keep()
		r.addArtifact(events.Sandbox, r.host.box.Root)
		return
	}
	r.host.box.Close()
}
func (p *Pool) Close() {}
