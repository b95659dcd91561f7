package sandbox

import (
	"errors"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func open(t *testing.T) (*Sandbox, Folder) {
	s := must(New())
	t.Cleanup(s.Close)
	return s, Folder(s.Project)
}

// tree makes files; a content of "-> x" is a link.
func tree(t *testing.T, files map[string]string) string {
	dir := filepath.Join(t.TempDir(), "source")
	for name, content := range files {
		path := filepath.Join(dir, name)
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		if target, link := strings.CutPrefix(content, "-> "); link {
			check(os.Symlink(strings.ReplaceAll(target, "SOURCE", dir), path))
		} else {
			check(os.WriteFile(path, []byte(content), 0o555))
		}
	}
	return dir
}

func git(s *Sandbox, args ...string) string {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = s.Project, s.Env(false)
	return string(must(cmd.Output()))
}

func TestNothingLeavesAFolder(t *testing.T) {
	s, project := open(t)
	outside := tree(t, map[string]string{"a": "outside"})
	check(os.Symlink(outside, filepath.Join(s.Project, "out")))
	for _, name := range []string{"../a", "out/a", filepath.Join(outside, "a")} {
		_, err := project.Read(name)
		if err == nil || project.Has(name) || project.Write(name, nil) == nil || project.Lay(name, nil) == nil || project.Copy(name, filepath.Join(outside, "a")) == nil {
			t.Errorf("%s was reached", name)
		}
	}
	for _, target := range []string{outside, "..", "../missing", "self/../missing"} {
		if err := project.Copy("copy", tree(t, map[string]string{"link": "-> " + target, "self": "-> ."})); err == nil || !strings.Contains(err.Error(), "is a link") {
			t.Errorf("a link to %s: %v", target, err)
		}
	}
	if err := project.Copy(".", s.Home); err == nil {
		t.Error("a folder was copied into itself")
	}
}

func TestExistsDoesNotGuess(t *testing.T) {
	folder := Folder(tree(t, map[string]string{"file": "text", "out": "-> " + tree(t, map[string]string{"file": "text"})}))
	for name, want := range map[string]error{"file": nil, "none": nil, "file/below": nil, "out/file": errLeaves} {
		if exists, err := folder.Exists(name); exists != (name == "file") || !errors.Is(err, want) {
			t.Errorf("%s: got %v, %v", name, exists, err)
		}
	}
}

func TestCopy(t *testing.T) {
	s, project := open(t)
	source := tree(t, map[string]string{
		"d/a": "A", "d/up": "-> ../chain", "chain": "-> ./d/a", "later": "-> build/out",
		"absolute": "-> SOURCE/d/a", "around": "-> ../source/d", ".git": "gitdir: elsewhere",
	})
	check(os.Chmod(filepath.Join(source, "d"), 0o555))
	t.Cleanup(func() { _ = RemoveAll(source) })
	check(project.Copy(".", source))
	check(project.Copy(".", source))
	for name, want := range map[string]string{"d/up": "../chain", "chain": "./d/a", "later": "build/out", "absolute": "d/a", "around": "d"} {
		if got := must(os.Readlink(filepath.Join(s.Project, name))); got != want {
			t.Errorf("%s leads to %s, want %s", name, got, want)
		}
	}
	file, folder := must(os.Stat(filepath.Join(s.Project, "d/a"))), must(os.Stat(filepath.Join(s.Project, "d")))
	if string(must(project.Read("d/up"))) != "A" || file.Mode()&folder.Mode()&0o700 != 0o700 || !file.ModTime().Equal(fixtureTime) || project.Has(".git") {
		t.Errorf("the file is %v of %v, in %v", file.Mode(), file.ModTime(), folder.Mode())
	}
}

func TestCommitIsTheSameAndAFixturesOwnIsKept(t *testing.T) {
	var boxes []*Sandbox
	for _, config := range []string{"", "[commit]\ngpgsign = true\n"} {
		s, project := open(t)
		check(Folder(s.Home).Write(".gitconfig", []byte(config)))
		check(project.Copy(".", tree(t, map[string]string{"a": "A", "b": "-> a", "c": "-> ./b"})))
		check(s.Commit(t.Context()))
		boxes = append(boxes, s)
	}
	s, project := open(t)
	check(project.Copy(".", boxes[0].Project))
	check(project.Write("new", nil))
	check(s.Commit(t.Context()))
	if status := git(s, "status", "--short"); status != "?? new\n" || !project.Has(".git/refs/tags") {
		t.Errorf("the copied repository changed: %q", status)
	}
	for _, other := range boxes {
		if got, want := git(other, "rev-parse", "HEAD"), git(s, "rev-parse", "HEAD"); got != want {
			t.Errorf("commit %s, want %s", got, want)
		}
	}
}

func TestSweep(t *testing.T) {
	parent := must(os.MkdirTemp("/tmp", "")) // The test's own folder is too long to be used.
	t.Cleanup(func() { _ = RemoveAll(parent) })
	link := must(filepath.EvalSymlinks(parent))
	if len(link)+1+len(namePrefix)+randomLength > len(StandIn) {
		t.Skip("/tmp is a link to a longer path")
	}
	t.Setenv("TMPDIR", parent)
	used, _ := open(t)
	kept, abandoned := must(New()), must(New())
	kept.Keep()
	abandoned.stop()
	check(os.Chmod(abandoned.Home, 0o500))
	check(abandoned.lock.Close())
	stranger, backup := kept.Root[:len(kept.Root)-1]+"_", filepath.Join(parent, "drive-backup")
	check(os.Mkdir(stranger, 0o755))
	check(os.CopyFS(backup, os.DirFS(used.Root)))
	Sweep()
	for root, want := range map[string]bool{used.Root: true, kept.Root: true, stranger: true, backup: true, abandoned.Root: false} {
		if _, err := os.Stat(root); (err == nil) != want {
			t.Errorf("%s should stay: %v; got %v", root, want, err)
		}
	}
}

func TestGuardRefusesAndNamesHosts(t *testing.T) {
	t.Setenv("API_KEY", "secret")
	s, project := open(t)
	if env := strings.Join(s.Env(false), "\n"); !strings.Contains(env, "HTTPS_PROXY="+s.guard.url) || strings.Contains(env, "API_KEY") || strings.Contains(strings.Join(s.Env(true), "\n"), "_PROXY=") {
		t.Errorf("environment:\n%s", env)
	}
	client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(must(url.Parse(s.guard.url)))}}
	for _, address := range []string{"http://b.invalid:81/x", "https://a.invalid", "http://b.invalid"} {
		if response, err := client.Get(address); err == nil {
			response.Body.Close()
			if response.StatusCode != http.StatusForbidden {
				t.Errorf("%s: %s", address, response.Status)
			}
		}
	}
	if got := s.RefusedHosts(); !slices.Equal(got, []string{"a.invalid", "b.invalid"}) {
		t.Errorf("refused %v", got)
	}
	check(project.Write("a", nil))
	check(s.Reset(0))
	if len(s.RefusedHosts()) > 0 || project.Has("a") || !project.Has(".") {
		t.Error("a reset did not leave an empty sandbox")
	}
}

func TestSnapshot(t *testing.T) {
	s, project := open(t)
	for _, name := range []string{"same", "edit", "gone", "link"} {
		check(project.Lay(name, []byte("same")))
	}
	before := must(project.Snapshot())
	for name, content := range map[string]string{"same": "same", "edit": "SAME", "d/new": "", ".git/x": ""} {
		check(project.Write(name, []byte(content)))
	}
	check(os.Remove(filepath.Join(s.Project, "gone")))
	check(os.Remove(filepath.Join(s.Project, "link")))
	check(os.Symlink("same", filepath.Join(s.Project, "link")))
	want := []Change{{"d/new", Added}, {"edit", Modified}, {"gone", Deleted}, {"link", Modified}}
	if got := must(project.Snapshot()).Since(before); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSpellings(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	s, _ := open(t)
	spellings := s.Spellings()
	if len(s.Root) != len(StandIn) || spellings[0] != s.Root || len(spellings) != 1+randomLength {
		t.Fatalf("%s is spelt %q", s.Root, spellings)
	}
	for i, spelling := range spellings[1:] {
		if !strings.HasPrefix(s.Root, spelling) || len(filepath.Base(spelling)) != len(namePrefix)+randomLength-i {
			t.Errorf("spelling %d is %s", i+1, spelling)
		}
	}
}
