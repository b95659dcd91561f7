package live

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"drive/engine/opencode"
	"drive/engine/sandbox"
	"drive/scenario"
	"drive/steps"
)

// shortestSecret is the length from which a value is not taken to be in a text by chance.
const shortestSecret = 6

const cutNote = `A check follows an interruption. If a command or a reply was still printing then, the check can differ from run to run.
To fix the point, have the scenario play the command ("tools: [shell]"), or put a "hold" in the reply.`

// shownProject is the project as an instance shows it. A test has another name for it.
var shownProject = regexp.MustCompile(`~/` + projectFolder + `($|[^\w-])`)

// secretName is that of an environment variable whose value is kept out of a scenario even if it was typed.
var secretName = regexp.MustCompile(`^\w*(KEY|TOKEN|SECRET|PASSWORD)$`)

// Draft is a scenario that is yet to be written.
type Draft struct {
	Text string
	// Folder, if set, is to be made beside it, with a copy of each of Copies' values under its key.
	Folder string
	Copies map[string]string
	// Notes say what was left out.
	Notes []string
	// Invalid is set by Write if the file cannot be run as it is. The last note says why.
	Invalid bool
}

// Write makes the draft's folder, and has create make its file. It overwrites nothing.
func (d *Draft) Write(path string, create func(path, text string) error) (err error) {
	if d.Folder != "" {
		if err := os.MkdirAll(filepath.Dir(d.Folder), 0o755); err != nil {
			return err
		}
		if err := os.Mkdir(d.Folder, 0o755); errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("the scenario's files would go into %s, which already exists. Choose another name.", d.Folder)
		} else if err != nil {
			return err
		}
		defer func() {
			if err != nil {
				_ = sandbox.RemoveAll(d.Folder)
			}
		}()
		if err := copyFixtures(d.Folder, d.Copies); err != nil {
			return err
		}
	}
	if err := create(path, d.Text); err != nil {
		return err
	}
	if _, err := steps.Language().Plans(path, scenario.Inputs{}); err != nil {
		d.Notes, d.Invalid = append(d.Notes, "It needs a change before it can run:\n"+err.Error()), true
	}
	return nil
}

// draft makes a scenario of the journal, for the file at an absolute path.
func (s *session) draft(path string) (*Draft, error) {
	s.journal.mu.Lock()
	d, longestWork := &Draft{Notes: slices.Clone(s.journal.gaps)}, s.journal.longestWork
	o, overflowed, secrets := s.journal.outline(), s.journal.overflowed, maps.Clone(s.journal.secrets)
	longestWork += s.journal.settleJobs(o, d)
	s.journal.mu.Unlock()
	if overflowed {
		return nil, fmt.Errorf("more was done than a scenario can hold, which is %d steps or %d MB. Start a new instance.", maxEntries, scenario.MaxFileSize>>20)
	}

	folder := filepath.Dir(path)
	s.pinReplies(o, d)
	nameCalls(o.entries)
	list, err := s.listSteps(o.entries, folder, d)
	if err != nil {
		return nil, err
	}
	s.noteStrangers(list, d)

	document := clone(s.header)
	for _, key := range []string{"name", "description", "tags", "skip", "expectFailure", "record", "steps"} {
		set(document, key, nil)
	}
	rebase(document, s.dir, folder)
	for _, variable := range slices.Concat(os.Environ(), *s.env.Load()) {
		if name, value, _ := strings.Cut(variable, "="); secretName.MatchString(name) && len(value) >= 2*shortestSecret && !filepath.IsAbs(value) {
			secrets[value] = name
		}
	}
	maps.DeleteFunc(secrets, func(value, _ string) bool { return len(value) < shortestSecret })
	if err := s.addFixtures(document, d, path, secrets); err != nil {
		return nil, err
	}
	// A person waits for as long as it takes, and a step only for its limit.
	if limit := limitFor(longestWork, s.Header.Timeout); limit != nil {
		set(document, "timeout", limit)
	}
	document.Style = 0
	set(document, "steps", list)

	references := []string{s.instance.Project(), "${{ project }}"}
	for _, value := range slices.SortedFunc(maps.Keys(secrets), func(a, b string) int { return len(b) - len(a) }) {
		references = append(references, value, "${{ env."+secrets[value]+" }}")
	}
	byName := strings.NewReplacer(references...)
	rewrite(document, nil, func(keys []string, text string) string {
		if len(keys) == 1 && keys[0] == "steps" {
			return text
		}
		return s.HideOwn(shownProject.ReplaceAllString(byName.Replace(text), "~/project$1"))
	})
	document.HeadComment, document.Content[0].HeadComment = "", ""
	d.Text = string(encode(document))
	if id := opencode.RandomID(d.Text); id != "" {
		d.Notes = append(d.Notes, fmt.Sprintf(`It holds the id %s, which will be another on each run. Have an "api" step fetch it with "as: id", and write ${{ id }}.`, id))
	}
	return d, nil
}

// listSteps gives the entries that a scenario in the folder keeps. If none is a check, it ends with one where that is safe.
func (s *session) listSteps(entries []*entry, folder string, d *Draft) (*yaml.Node, error) {
	names, list, cut := goldenNames{}, &yaml.Node{Kind: yaml.SequenceNode}, false
	asked := 0
	for _, e := range entries {
		n := len(list.Content)
		repeats := e.asked > 0 && e.asked <= asked || n > 0 && e.node.Value == "waitForIdle" && verbOf(list.Content[n-1]) == "waitForIdle"
		asked = max(asked, e.asked)
		if kept, err := s.mend(e, d); err != nil {
			return nil, err
		} else if kept && !repeats {
			if cut = cut || e.midway && escapes(e.node); cut && is(verbOf(e.node), "screenshot", "report") {
				d.Notes = append(d.Notes, cutNote)
			}
			names.separate(e.node)
			rebase(e.node, e.dir, folder)
			list.Content = append(list.Content, e.node)
		}
	}
	slices.Sort(d.Notes)
	d.Notes = slices.Compact(d.Notes)
	if len(list.Content) == 0 {
		return nil, errors.New("nothing has been done yet, so there is no scenario to write.")
	}
	if last := len(list.Content) - 1; len(names) == 0 && !cut && s.Current() != nil && !exited(list) {
		if end := step("screenshot", word("end")); verbOf(list.Content[last]) == "waitForIdle" {
			list.Content[last] = end
		} else if is(verbOf(list.Content[last]), "type", "press", "waitForGone") && s.AtRest() {
			list.Content = append(list.Content, end)
		}
	}
	return list, nil
}

// exited reports whether the steps end without the TUI that they last used.
func exited(steps *yaml.Node) bool {
	for _, n := range slices.Backward(steps.Content) {
		if verb := verbOf(n); is(verb, "waitForExit", "openTui", "useTui") {
			return verb == "waitForExit"
		}
	}
	return false
}

// mend changes or leaves out a step that would fail a scenario at its end.
func (s *session) mend(e *entry, d *Draft) (kept bool, err error) {
	for _, check := range e.checks {
		err = cmp.Or(err, check())
	}
	verb, left := verbOf(e.node), 0
	if verb == "queue" && len(e.rules) == 1 {
		left, _ = s.Model.Progress(e.rules[0])
		left += s.journal.countStrays(func(s stray) bool { return s.reply == e.rules[0] })
	}
	switch {
	case left == 0 && err == nil:
		return true, nil
	case left > 0:
		options := field(e.node, verb)
		if times := field(options, "times"); times != nil && times.Value != strconv.Itoa(left) {
			all, _ := strconv.Atoi(times.Value)
			set(options, "times", number(all-left))
			return true, nil
		}
		d.Notes = append(d.Notes, "Queued replies that nothing asked for were left out.")
	case verb == "expectRequests":
		d.Notes = append(d.Notes, `An "expectRequests" was left out, since it no longer holds at the end.`)
	case s.instance.config.recorder != nil:
		d.Notes = append(d.Notes, "It will fail at its end: "+bare(err).Error())
		return true, nil
	default:
		return false, fmt.Errorf("a scenario cannot end here: %w", err)
	}
	return false, nil
}

// rebase has the paths on disk in a step or a header, which start from one folder, start from another.
func rebase(n *yaml.Node, from, to string) {
	rewrite(n, nil, func(keys []string, text string) string {
		trail := "." + strings.Join(keys, ".")
		isPath := strings.HasSuffix(trail, ".include") || strings.HasSuffix(trail, ".include.file") || strings.HasSuffix(trail, ".content.file") ||
			is(keys[0], "project", "home") && keys[len(keys)-1] == "from" && (len(keys) == 2 || len(keys) == 4)
		if !isPath || filepath.IsAbs(text) || strings.HasPrefix(text, "${{") {
			return text
		}
		relative, _ := filepath.Rel(to, filepath.Join(from, text)) // Both are absolute.
		return relative
	})
}

// goldenNames has the files of the screenshots and reports so far, in lower case.
type goldenNames map[string]bool

// separate takes the name of a screenshot or report step. If it is taken, it numbers the step's and reports true.
func (g goldenNames) separate(n *yaml.Node) (renamed bool) {
	verb := verbOf(n)
	if !is(verb, "screenshot", "report") {
		return false
	}
	options, name, extension := field(n, verb), "screen", ".png"
	if verb == "report" {
		name, extension = "report", ".json"
	}
	if given := cmp.Or(field(options, "name"), options); given != nil && given.Value != "" {
		name = given.Value
	}
	free := name
	for count := 2; g[strings.ToLower(free+extension)]; count++ {
		free = fmt.Sprintf("%.54s-%d", name, count)
	}
	switch g[strings.ToLower(free+extension)] = true; {
	case free == name:
		return false
	case options == nil:
		*n = *step(verb, scalar(free))
	case options.Kind == yaml.MappingNode:
		set(options, "name", scalar(free))
	default:
		set(n, verb, scalar(free))
	}
	return true
}
