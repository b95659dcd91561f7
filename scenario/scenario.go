// Package scenario turns a file into a validated scenario whose values know
// where they were written. It launches nothing and knows no step by name: the
// vocabulary is given to [NewLoader] as option structs, described at [Verb].
//
// A file passes through a scan for words that YAML would swallow, YAML itself,
// the expansion of ${{ }}, JSON Schema, and last the decoding into Go values.
package scenario

import (
	"path/filepath"
	"slices"
	"strings"
)

// Limits. Input beyond one of them is refused at once.
const (
	MaxFileSize      = 4 << 20  // bytes in one file
	MaxNesting       = 100      // lists and maps inside one another
	MaxAliasValues   = 100_000  // values that the aliases of one file stand for
	MaxMatrix        = 256      // combinations of one matrix
	MaxCols          = 1000     // of a viewport
	MaxRows          = 500      // of a viewport
	MaxIncludeDepth  = 16       // files included inside one another
	MaxIncludedSteps = 10_000   // steps that one scenario takes from other files
	MaxExpansion     = 64 << 20 // bytes of a file with its ${{ }}, includes and matrix written out
	MaxNames         = 2000     // values that ${{ }} can name
	MaxProblems      = 100      // mistakes listed for one file
)

// Scenario is one file under one combination of its matrix.
type Scenario struct {
	Path string // as given to Load
	Name string
	// Variant names the combination, such as "size=60x20,theme=nord". It is safe
	// as one folder name, and empty without a matrix.
	Variant string
	Header  Header // with a stand-in for ${{ project }}; see HeaderIn
	Steps   []Step
	Values  Scope    // vars, matrix, -var and env
	Secrets []string // every value read through ${{ env.NAME }}, longest first
	// Incomplete means that the file has mistakes and Steps holds only the good
	// steps. Such a scenario can be checked further but must not be run.
	Incomplete bool

	root *node
}

// HeaderIn returns the header with ${{ project }} standing for the given folder.
func (s *Scenario) HeaderIn(project string) (Header, error) {
	b := newBinder(s.Values.With("project", project))
	header := b.header(s.root)
	header.Name, header.Vars, header.Matrix = s.Name, s.Header.Vars, s.Header.Matrix
	return header, b.err()
}

// KeyPos returns the position of a header key, such as ("permissions", "shell"),
// or of the nearest key above it. An item of a list is named by its index.
func (s *Scenario) KeyPos(path ...string) Pos {
	if s.root == nil {
		return Pos{File: s.Path}
	}
	n, pos := s.root, s.root.pos
	for _, name := range path {
		child := n.child(name)
		if child == nil {
			break
		}
		pos = child.pos
		if i := slices.Index(n.items, child); n.kind == mapNode {
			pos = n.keys[i].pos
		}
		n = child
	}
	return pos
}

// Keys lists the keys that the file has at its top, or under one of them.
func (s *Scenario) Keys(path ...string) []string {
	n := s.root
	for _, name := range path {
		if n != nil {
			n = n.child(name)
		}
	}
	if n == nil {
		return nil
	}
	return n.keyTexts()
}

// WorkflowFolder holds the workflows of a project or a home.
const WorkflowFolder = ".opencode/workflows"

// InWorkflowFolder reports whether a file is a workflow by where it lies.
func InWorkflowFolder(path string) bool {
	absolute, _ := filepath.Abs(path)
	return strings.HasSuffix(filepath.Dir(absolute), "/"+WorkflowFolder)
}

// Output returns the header's output as a JSON value, or nil if there is none.
// The scope is the one that the last step left.
func (s *Scenario) Output(scope Scope) (any, error) {
	if s.root == nil || s.root.child("output") == nil {
		return nil, nil
	}
	b := newBinder(scope)
	output := b.expandAll(s.root.child("output")).json()
	return output, b.err()
}
