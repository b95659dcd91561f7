package opencode

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"drive/engine/sandbox"
)

func TestAnUnknownPathIsNoSuccess(t *testing.T) {
	install, err := Find(t.Context(), os.Getenv("DRIVE_OPENCODE"), "")
	if err != nil {
		t.Fatal(err)
	}
	box, err := sandbox.New()
	if err != nil {
		t.Fatal(err)
	}
	defer box.Close()
	server, err := install.Serve(box.Root, append(box.Env(false), Env(box, "password", false)...))
	if err == nil {
		defer server.Kill()
		err = server.Listening(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	err = install.Client(server, "password", box.Project).call(t.Context(), http.MethodGet, "/renamed", nil, nil)
	if err == nil || !strings.Contains(err.Error(), "has no GET /renamed") {
		t.Errorf("got %v", err)
	}
}

func TestAWorkflowsOwnSettingsAreKept(t *testing.T) {
	env, err := (&Install{Line: v2{}}).privateEnv(PrivateOptions{Env: []string{`OPENCODE_CONFIG_CONTENT={"model":"a/b"}`}}, "")
	if err != nil || env[len(env)-1] != `OPENCODE_CONFIG_CONTENT={"model":"a/b"}` {
		t.Errorf("got %q, %v", env, err)
	}
}
