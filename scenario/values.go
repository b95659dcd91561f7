package scenario

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// DiskPath is the absolute path of a file or folder that exists. It is written
// relative to the file that names it.
type DiskPath string

// Included is a file of steps, loaded and validated with the file that names it.
// Its steps carry the include's locals themselves.
type Included struct {
	Path  string
	Steps []Step
	// Tools are the names of a workflow's tools, which the file that includes it must have.
	Tools []string

	// output is a workflow's, as a step that has only its value and its locals.
	output Step
}

// HasOutput reports whether the file has an output.
func (i Included) HasOutput() bool { return i.output.value != nil }

// Output is Scenario.Output for a file that HasOutput.
func (i Included) Output(scope Scope) (any, error) {
	b := newBinder(scope)
	b.scope = b.withLocals(scope, i.output.sees, i.output.fixed)
	output := b.expandAll(i.output.value).json()
	return output, b.err()
}

// LocalPath is a clean, slash-separated path that cannot leave its folder.
type LocalPath string

// UnmarshalText refuses a path that is absolute, leads outside or names no file.
func (p *LocalPath) UnmarshalText(text []byte) error {
	written := string(text)
	clean := path.Clean(written)
	switch {
	case strings.ContainsAny(written, "\x00\n"):
		return errors.New("a path cannot hold a line break or a null character. Write it on one line, such as src/app.ts")
	case strings.Contains(written, `\`):
		return fmt.Errorf("a path has / between its folders. Write %s", strings.ReplaceAll(written, `\`, "/"))
	case path.IsAbs(clean) || clean == ".." || strings.HasPrefix(clean, "../") || strings.HasPrefix(clean, "~/"):
		return fmt.Errorf("the path %q leads outside the scenario's own folder. Write a path inside it, such as src/app.ts", written)
	case clean == ".":
		return fmt.Errorf("the path %q names no file. Write a path such as src/app.ts", written)
	}
	*p = LocalPath(clean)
	return nil
}

// Viewport is the size of a terminal, written 100x30 or {cols, rows}.
type Viewport struct {
	Cols int `opt:"cols,required" doc:"The width, in characters."`
	Rows int `opt:"rows,required" doc:"The height, in lines."`
}

// String returns the size as 100x30.
func (v Viewport) String() string { return fmt.Sprintf("%dx%d", v.Cols, v.Rows) }

var viewportText = regexp.MustCompile(`^(\d{1,9}) ?[xX×] ?(\d{1,9})$`)

// UnmarshalText reads 100x30.
func (v *Viewport) UnmarshalText(text []byte) error {
	match := viewportText.FindStringSubmatch(string(text))
	if match == nil {
		return fmt.Errorf("%q is not a size. Write the columns, an x and the rows, such as 100x30", text)
	}
	v.Cols, _ = strconv.Atoi(match[1]) // nine digits always fit
	v.Rows, _ = strconv.Atoi(match[2])
	return nil
}

// Validate keeps the size within MaxCols and MaxRows.
func (v Viewport) Validate() error {
	if v.Cols < 1 || v.Rows < 1 || v.Cols > MaxCols || v.Rows > MaxRows {
		return fmt.Errorf("a terminal cannot be %s. Use 1 to %d columns and 1 to %d rows, such as 100x30", v, MaxCols, MaxRows)
	}
	return nil
}
