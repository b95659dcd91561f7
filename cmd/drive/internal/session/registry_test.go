package session

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
)

func TestTheSampleOpens(t *testing.T) {
	if names, err := Registry("testdata").read(); err != nil || len(names) != 2 || names["ses_d32f4b752ffeLKMmvtf05iEUOg"] != "reviewer" {
		t.Errorf("got %v, %v", names, err)
	}
}

func TestAnUnreadableRegistryIsKept(t *testing.T) {
	for content, want := range map[string]string{`{"format":2,"names":[]}`: "Update drive", `{"format":1,"na`: "is damaged", `{"format":1}`: "is damaged", ``: "is damaged"} {
		r := Registry(t.TempDir())
		if err := os.WriteFile(r.path(namesFile), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		err := r.register(t.Context(), "a", func() (string, error) { return "", errors.New("a session was created") })
		if kept, _ := os.ReadFile(r.path(namesFile)); err == nil || !strings.Contains(err.Error(), want) || string(kept) != content {
			t.Errorf("%s gave %v, and is now %s", content, err, kept)
		}
	}
}

func TestEachNameWithAnIDIsRegistered(t *testing.T) {
	r := Registry(t.TempDir())
	var all sync.WaitGroup
	for i := range 12 {
		all.Go(func() {
			var refusal error
			if i%2 == 1 {
				refusal = errors.New("refused")
			}
			if err := r.register(t.Context(), fmt.Sprint("name", i), func() (string, error) { return fmt.Sprint("ses_", i), refusal }); !errors.Is(err, refusal) {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if names, err := r.read(); err != nil || len(names) != 6 || names["ses_4"] != "name4" {
		t.Errorf("got %v, %v", names, err)
	}
}

func TestOneDriveClaimsASession(t *testing.T) {
	r := Registry(t.TempDir())
	release, err := r.claim(t.Context(), "ses_1")
	if err != nil || !r.claimed("ses_1") || r.claimed("ses_2") {
		t.Fatalf("the claim does not show: %v", err)
	}
	if _, err := r.claim(t.Context(), "ses_1"); !errors.Is(err, errWorking) {
		t.Errorf("a second claim gave %v", err)
	}
	if release(); r.claimed("ses_1") {
		t.Error("it is still claimed")
	}
}
