package live

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"drive/engine/sandbox"
)

// A scenario holds its files in its own text if they are so few and so small.
const maxInlineFiles, maxInlineBytes = 20, 8 << 10

// credentials are the files that usually hold keys.
var credentials = regexp.MustCompile(`(^|/)(\.env(\.(local|production|development))?|\.netrc|\.npmrc|\.pypirc|\.git-credentials|\.ssh|\.aws|\.gnupg|opencode/(mcp-)?auth\.json|opencode/opencode\.db.*)$`)

// original is a copy of what the home folder held before OpenCode started.
func (e *Entry) original() string { return filepath.Join(e.dir, "original") }

func (e *Entry) keepOriginal() error {
	if err := os.CopyFS(e.original(), os.DirFS(e.Home())); err != nil {
		return fmt.Errorf("what the folder held at the start could not be copied (%w).", err)
	}
	return nil
}

// restoreOriginal keeps the home and the project themselves, in which a user's shell may stand.
func (i *Instance) restoreOriginal() error {
	if i.unkept != nil {
		return i.unkept
	}
	home, err := os.OpenRoot(i.dir)
	if err != nil {
		return err
	}
	defer home.Close()
	for _, folder := range []string{"home", path.Join("home", projectFolder)} {
		if info, err := home.Lstat(folder); err != nil || !info.IsDir() {
			_ = home.Remove(folder) // A link is not followed.
			continue
		}
		inside, _ := fs.ReadDir(home.FS(), folder)
		for _, item := range inside {
			if name := filepath.Join(i.dir, folder, item.Name()); name != i.Project() {
				err = errors.Join(err, sandbox.RemoveAll(name))
			}
		}
	}
	return errors.Join(err, os.CopyFS(i.Home(), os.DirFS(i.original())))
}

// fixture is a file, a link or an empty folder.
type fixture struct {
	name string
	// text is nil unless it is a small file that YAML can hold.
	text *string
}

// addFixtures adds what the folder held at the start to a header, below the header's own files.
func (s *session) addFixtures(header *yaml.Node, d *Draft, file string, secrets map[string]string) error {
	if s.instance.unkept != nil {
		return fmt.Errorf("no scenario can be written: %w", s.instance.unkept)
	}
	side := "_" + strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	original := s.instance.original()
	for _, part := range []struct{ key, source string }{{"project", filepath.Join(original, projectFolder)}, {"home", original}} {
		fixtures, err := listFixtures(part.source, part.key, secrets, d)
		if err != nil {
			return err
		} else if len(fixtures) == 0 {
			continue
		}
		options := field(header, part.key)
		if options == nil {
			options = mapping()
		}
		files := field(options, "files")
		if files == nil {
			files = mapping()
		}
		inline := len(fixtures) <= maxInlineFiles && !slices.ContainsFunc(fixtures, func(f fixture) bool { return f.text == nil })
		whole := !inline && field(options, "from") == nil
		for _, f := range fixtures {
			name, value := f.name, (*yaml.Node)(nil)
			if inline {
				value = literal(*f.text)
			} else {
				if d.Folder == "" {
					d.Folder, d.Copies = filepath.Join(filepath.Dir(file), side), map[string]string{}
				}
				d.Copies[path.Join(part.key, name)] = filepath.Join(part.source, name)
				name, _, _ = strings.Cut(name, "/")
				value = flow("from", literal(path.Join(side, part.key, name)))
			}
			if name = literal(name).Value; !whole && field(files, name) == nil {
				set(files, name, value)
				set(options, "files", files)
			}
		}
		if whole {
			set(options, "from", literal(path.Join(side, part.key)))
		}
		set(header, part.key, options)
	}
	return nil
}

// noteStrangers names the changes to the project that none of the steps accounts for.
func (s *session) noteStrangers(steps *yaml.Node, d *Draft) {
	const most = 5
	changes, _ := s.Changes() // The scenario is no worse without the note.
	var names []string
	for _, change := range changes {
		if !writes(steps, change.Path) {
			names = append(names, change.Path)
		}
	}
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	if len(names) > 0 {
		d.Notes = append(d.Notes, fmt.Sprintf(`These files have changed since the start: %s. The scenario repeats what its steps did to them. For a change that you made yourself, add a "writeFile" step.`, strings.Join(names, ", ")))
	}
}

// writes reports whether n, or anything in it, is a step, a call or a command that names the file and can change it.
func writes(n *yaml.Node, file string) bool {
	call, prompt := field(n, "toolCall"), field(n, "submit")
	if tool := field(call, "name"); field(n, "writeFile") != nil || tool != nil && !is(tool.Value, "read", "grep", "glob") || prompt != nil && strings.HasPrefix(prompt.Value, "!") {
		return mentions(n, file)
	}
	return slices.ContainsFunc(n.Content, func(inner *yaml.Node) bool { return writes(inner, file) })
}

// listFixtures leaves out, with a note, what holds keys or leads out of the folder.
func listFixtures(source, key string, secrets map[string]string, d *Draft) (fixtures []fixture, err error) {
	if info, err := os.Lstat(source); err != nil || !info.IsDir() {
		d.Notes = append(d.Notes, fmt.Sprintf("The %s's files were left out, since its folder is a link or is missing.", key))
		return nil, nil //nolint:nilerr // The note says so.
	}
	err = fs.WalkDir(os.DirFS(source), ".", func(name string, item fs.DirEntry, err error) error {
		leaveOut := func(why string) error {
			if why != "" {
				d.Notes = append(d.Notes, fmt.Sprintf("The %s's %s was left out, since %s.", key, name, why))
			}
			if item.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		full, f := filepath.Join(source, name), fixture{name: name}
		switch {
		case err != nil || name == ".":
			return err
		case key == "home" && name == projectFolder:
			return leaveOut("")
		case credentials.MatchString(name):
			return leaveOut("such a file usually holds keys")
		case item.IsDir():
			if inside, _ := os.ReadDir(full); len(inside) > 0 {
				return nil
			}
		case item.Type() == fs.ModeSymlink:
			if target, _ := os.Readlink(full); filepath.IsAbs(target) || !filepath.IsLocal(filepath.Join(filepath.Dir(name), target)) {
				return leaveOut("it is a link that leads out of the folder")
			}
		default:
			content, err := os.ReadFile(full)
			info, infoErr := item.Info()
			if err = errors.Join(err, infoErr); err != nil {
				return err
			}
			text := string(content)
			if slices.ContainsFunc(slices.Collect(maps.Keys(secrets)), func(secret string) bool { return strings.Contains(text, secret) }) {
				return leaveOut("it holds a secret")
			}
			if len(text) <= maxInlineBytes && info.Mode()&0o111 == 0 && utf8.ValidString(text+name) && !strings.ContainsRune(text, 0) && !strings.ContainsAny(name, "\\\n") {
				f.text = &text
			}
		}
		fixtures = append(fixtures, f)
		return nil
	})
	return fixtures, err
}

// copyFixtures copies each source to its name in the folder. A link stays the link that it is.
func copyFixtures(folder string, copies map[string]string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, source := range copies {
		if target, notLink := os.Readlink(source); notLink != nil {
			err = sandbox.Folder(folder).Copy(name, source)
		} else if err = root.MkdirAll(path.Dir(name), 0o755); err == nil {
			err = root.Symlink(target, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
