package engine

import (
	"errors"
	"testing"

	"drive/scenario"
)

func TestNoErrorIsLost(t *testing.T) {
	bare := errors.New("the key hunter22 is wrong")
	got := newSecrets([]string{"hunter22"}).hideIn(errors.Join(scenario.Pos{}.Problemf("placed"), bare))
	if got.Error() != (scenario.Problems{{Message: "placed"}, {Message: "the key <secret> is wrong"}}).Error() {
		t.Errorf("got %v", got)
	}
	if len(problemsOf(bare)) != 1 || problemsOf(nil) != nil {
		t.Error("an error without a position must be one problem, and no error none")
	}
}

func TestLongestNamed(t *testing.T) {
	files := map[scenario.LocalPath]scenario.File{"a.js": {}, "plugins/data.js": {}, "plugins/other/long.js": {}}
	if got := longestNamed("the plugin plugins/data.js: broken", files); got != "plugins/data.js" {
		t.Errorf("got %q", got)
	}
}
