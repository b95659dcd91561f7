package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"
)

// Commit makes the project a git repository with everything in one commit,
// the same one on every machine. A repository that is already there is left alone.
func (s *Sandbox) Commit(ctx context.Context) error {
	if Folder(s.Project).Has(".git") {
		return nil
	}
	env := append(s.Env(false), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_DEFAULT_HASH=sha1")
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		env = append(env, "GIT_"+role+"_NAME=drive", "GIT_"+role+"_EMAIL=drive@example.invalid", "GIT_"+role+"_DATE="+fixtureTime.Format(time.RFC3339))
	}
	for _, args := range [][]string{
		{"init", "--quiet", "--initial-branch=main", "--template="},
		{"add", "--all"},
		{"-c", "maintenance.auto=false", "commit", "--quiet", "--allow-empty", "--message=Initial commit"},
	} {
		git := exec.CommandContext(ctx, "git", args...)
		git.Dir, git.Env = s.Project, env
		output, err := git.CombinedOutput()
		if errors.Is(err, exec.ErrNotFound) {
			return errors.New("git is not installed. Install it, or remove this line")
		}
		if err != nil {
			return fmt.Errorf("git could not commit the project: %w\n%s", err, output)
		}
	}
	return nil
}
