package engine_test

import (
	"strings"
	"testing"

	"drive/scenario"
	"drive/steps"
)

func TestPermissionsThatAreOne(t *testing.T) {
	for permissions, refused := range map[string]bool{"{edit: deny, write: allow}": true, "{bash: deny, shell: ask}": true, "{edit: ask, write: ask, read: deny}": false} {
		_, err := steps.Language().PlansOf("a.yaml", []byte("permissions: "+permissions+"\nsteps: [{submit: Hi}]"), scenario.Inputs{})
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), "cannot differ") {
			t.Errorf("%s: %v", permissions, err)
		}
	}
}
