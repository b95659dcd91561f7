package scenario

import (
	"errors"
	"os"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"
)

// document is a whole file. Keys marked apart are read by the loader itself.
type document struct {
	Header
	Output any    `opt:"output,apart" doc:"The result of a workflow. It is expanded after the steps, so it can use their results."`
	Steps  []Step `opt:"steps,apart,nonempty" doc:"What happens, in order."`
}

func documentShape() *shape { return shapeOf(reflect.TypeFor[document]()) }

// Header is everything that a file says beside its steps, with defaults filled in.
type Header struct {
	Name          string            `opt:"name,nonempty" doc:"What reports and -run call the scenario. The default is the file's name."`
	Description   string            `opt:"description" doc:"What the scenario shows, for its readers."`
	Tags          []string          `opt:"tags" doc:"Words by which -tags selects the scenario."`
	Project       Project           `opt:"project" doc:"The folder that OpenCode works in. It starts empty."`
	Home          Home              `opt:"home" doc:"The home folder. It starts empty."`
	Config        map[string]any    `opt:"config" doc:"OpenCode's settings, merged over drive's defaults and the project's own. Lists replace."`
	TUIConfig     map[string]any    `opt:"tuiConfig" doc:"The settings of OpenCode's terminal interface, merged in the same way."`
	Permissions   map[string]string `opt:"permissions" enum:"allow,ask,deny" doc:"What each tool, or \"*\" for all, may do. It wins over config. All are allowed by default."`
	Tools         []Tool            `opt:"tools" doc:"The tools that the scenario controls: built-in ones by name, or new ones."`
	Title         string            `opt:"title,nonempty" default:"Drive session" doc:"The model's answer when OpenCode asks for a session's title."`
	Viewport      Viewport          `opt:"viewport" default:"100x30" doc:"The size of the terminal."`
	Terminal      Terminal          `opt:"terminal" doc:"What the terminal says about itself."`
	Env           map[string]string `opt:"env" doc:"Variables added to a clean environment. ${{ env.NAME }} reads one of the caller's."`
	Mask          []*regexp.Regexp  `opt:"mask" doc:"What to blank in goldens, beside the built-in masks."`
	Timeout       time.Duration     `opt:"timeout" min:"1ms" default:"10s" doc:"How long each step may take. Start-up has its own limit."`
	OpenCode      OpenCode          `opt:"opencode" doc:"Which OpenCode the scenario needs, and how it runs."`
	Program       []string          `opt:"program" doc:"What to run instead of OpenCode: a shell command, or a list of a program and its arguments."`
	Launch        string            `opt:"launch" enum:"automatic,manual" default:"automatic" doc:"With manual, the steps start the server and each TUI."`
	Internet      bool              `opt:"internet" doc:"Lets the target reach other hosts."`
	Vars          map[string]any    `opt:"vars,apart" doc:"Values for ${{ name }}. -var name=value overrides one."`
	Matrix        map[string][]any  `opt:"matrix,apart" doc:"Lists of values. The scenario runs once for each combination, with its own goldens."`
	Record        *Record           `opt:"record" doc:"Makes a video of each TUI."`
	Skip          string            `opt:"skip,nonempty" doc:"The reason not to run the scenario."`
	ExpectFailure *ExpectFailure    `opt:"expectFailure" doc:"A known bug. The scenario passes only while it fails in this way."`

	shellCommand bool // Program was written as one string
}

// Command returns the program and its arguments, or nil if OpenCode is to run.
func (h Header) Command() []string {
	if h.shellCommand {
		return []string{"sh", "-c", h.Program[0]}
	}
	return h.Program
}

// Project is what the project folder starts with.
type Project struct {
	Files map[LocalPath]File `opt:"files" doc:"Files to create, by path."`
	From  DiskPath           `opt:"from" doc:"A folder to copy first."`
	Git   bool               `opt:"git" doc:"Commits everything to a new repository, with a fixed author and date."`
}

// Validate checks that the folder can be built.
func (p Project) Validate() error { return Home{p.Files, p.From}.Validate() }

// Home is what the home folder starts with.
type Home struct {
	Files map[LocalPath]File `opt:"files" doc:"Files to create, by path."`
	From  DiskPath           `opt:"from" doc:"A folder to copy first."`
}

// Validate checks that the folder can be built.
func (h Home) Validate() error {
	var errs []error
	if info, err := os.Stat(string(h.From)); err == nil && !info.IsDir() {
		errs = append(errs, At("from", errors.New(`"from" needs a folder here, and this is a file. To copy one file, list it under "files" as path: {from: file}`)))
	}
	for name, file := range h.Files {
		for dir := path.Dir(string(name)); dir != "."; dir = path.Dir(dir) {
			if parent, listed := h.Files[LocalPath(dir)]; listed && parent.From == "" {
				errs = append(errs, file.Pos.Problemf("%q cannot be created, because %q is a file and not a folder. Rename one of them.", name, dir))
			}
		}
	}
	return errors.Join(errs...)
}

// File is the content of a file. Exactly one of Text, From and JSON is set.
type File struct {
	Text *string  `opt:"text,short" doc:"The file's text."`
	From DiskPath `opt:"from" doc:"A file or folder to copy."`
	JSON any      `opt:"json" doc:"A value to write as JSON."`
	Pos  Pos
}

// Validate checks that the content is given once.
func (f File) Validate() error {
	if count(f.Text != nil, f.From != "", f.JSON != nil) != 1 {
		return errors.New("a file needs exactly one of these: its text, {from: a file or folder}, or {json: a value}")
	}
	return nil
}

func count(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}

// Terminal is what the terminal answers when it is asked.
type Terminal struct {
	Background string `opt:"background" enum:"dark,light" default:"dark" doc:"The colour of its background."`
}

// OpenCode is what a scenario needs of OpenCode.
type OpenCode struct {
	Versions      []int  `opt:"versions,nonempty" min:"1" max:"2" default:"1,2" doc:"The major versions that the scenario runs on. It is skipped on others."`
	Compatibility string `opt:"compatibility" enum:"required,optional" default:"optional" doc:"With required, the scenario fails at once if OpenCode offers no semantic tree."`
	Database      string `opt:"database" enum:"memory,file" doc:"Where sessions are kept. The default is file if there is a server step, else memory."`
	RetryDelay    string `opt:"retryDelay" enum:"none,real" default:"none" doc:"Whether OpenCode really waits before it repeats a failed request."`
}

// Validate refuses a need that no listed version can meet.
func (o OpenCode) Validate() error {
	if o.Compatibility == "required" && !slices.Contains(o.Versions, 2) {
		return At("compatibility", errors.New(`only OpenCode 2 can meet "compatibility: required". Add 2 to "versions", or remove "compatibility"`))
	}
	return nil
}

// ExpectFailure describes a known bug.
type ExpectFailure struct {
	Reason   string `opt:"reason,required,nonempty" doc:"What the bug is."`
	Contains string `opt:"contains,required,nonempty" doc:"Text that the failure's message must contain."`
}

// header decodes a file's header, and checks the rules between its keys.
func (b *binder) header(root *node) Header {
	b.inHeader = true
	v := b.validated(root, documentShape(), "")
	var doc document
	b.decode(v, reflect.ValueOf(&doc).Elem())
	h := doc.Header

	if program := v.field("program"); program != nil && h.Program != nil {
		h.shellCommand = program.node.kind != listNode
		if len(h.Program) == 0 || h.Program[0] == "" && program.items[0].node.isScalar() {
			b.addf(program.node.pos, `"program" cannot be empty. Give it a command, or remove it to run OpenCode.`)
		}
		for _, key := range []string{"config", "tuiConfig", "permissions", "tools", "title", "opencode", "launch"} {
			if other := v.field(key); other != nil {
				b.addf(other.key, `%q is for OpenCode, but "program" runs something else instead. Remove one of the two.`, key)
			}
		}
	}
	if skip := v.field("skip"); skip != nil && !skip.node.expanded {
		if _, isBool := skip.node.scalar().(bool); isBool {
			b.addf(skip.node.pos, `"skip" needs a reason, such as "waits for the next release". To run the scenario, remove the line.`)
		}
	}
	if env := v.field("env"); env != nil {
		for _, item := range env.items {
			if item.name == "" || strings.ContainsAny(item.name, "= \x00") {
				b.addf(item.key, "%q cannot be the name of an environment variable. Write each as NAME: value.", item.name)
			}
		}
	}
	b.checkTheme(v, h)
	listed := map[string]int{}
	for _, tool := range h.Tools {
		if line, twice := listed[tool.Name]; twice && tool.Name != "" {
			b.addf(tool.Pos, "the tool %q is already listed on line %d. Remove one of the two.", tool.Name, line)
		}
		listed[tool.Name] = tool.Pos.Line
	}
	return h
}
