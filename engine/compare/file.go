package compare

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxGoldenBytes = 16 << 20

var (
	errTooLarge    = fmt.Errorf("it is larger than %d MB", maxGoldenBytes>>20)
	conflictMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7})`)
)

// plainText undoes what editors and git do to a file: byte order marks and CRLF.
func plainText(content []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	return strings.ReplaceAll(string(decoded), "\r\n", "\n"), err
}

// goldenText is plainText that refuses what no golden can be.
func goldenText(golden []byte) (string, error) {
	if len(golden) > maxGoldenBytes {
		return "", errTooLarge
	}
	text, err := plainText(golden)
	if err != nil {
		return "", err
	}
	if at := conflictMarker.FindStringIndex(text); at != nil {
		return "", fmt.Errorf("line %d has the marker of an unfinished git merge conflict", 1+strings.Count(text[:at[0]], "\n"))
	}
	return text, nil
}

// Change is what Write did to a golden.
type Change uint8

// The things that Write can do.
const (
	Unchanged Change = iota
	Created
	Updated
)

// Write saves a golden, whole or not at all, and makes its folder. It leaves a
// file alone that differs only in line endings or a byte order mark.
func Write(path string, content []byte) (Change, error) {
	if len(content) > maxGoldenBytes {
		return Unchanged, errTooLarge
	}
	change := Updated
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		change = Created
	} else if err != nil {
		return Unchanged, err
	} else if text, err := plainText(old); err == nil && text == string(content) {
		return Unchanged, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return Unchanged, err
	}
	return change, renameio.WriteFile(path, content, 0o666)
}

// Folder is the absolute folder of a scenario's goldens: under golden/ beside the
// nearest enclosing folder named scenarios, or else beside the file. A variant,
// unless empty, is one more folder inside it. Links in the scenario's folder are
// resolved, so that the way it was reached does not matter.
func Folder(scenarioPath, variant string) (string, error) {
	name := strings.TrimSuffix(filepath.Base(scenarioPath), filepath.Ext(scenarioPath))
	if !isFolderName(name) {
		return "", fmt.Errorf("the file %q needs a name before its extension, to name the folder of its goldens", scenarioPath)
	}
	if variant != "" && !isFolderName(variant) {
		return "", fmt.Errorf("%q cannot be the name of a folder of goldens", variant)
	}
	root, inside, err := Root(scenarioPath)
	if err != nil {
		return "", err
	}
	return filepath.Join(root, inside, name, variant), nil
}

// Root is the golden/ that has a scenario's Folder, and the path in it that mirrors the folder of the scenario.
func Root(scenarioPath string) (root, inside string, err error) {
	dir, err := realFolder(scenarioPath)
	if err != nil {
		return "", "", fmt.Errorf("cannot find the folder of %s: %w", scenarioPath, err)
	}
	for above := dir; above != filepath.Dir(above); above = filepath.Dir(above) {
		if filepath.Base(above) == "scenarios" {
			return filepath.Join(filepath.Dir(above), "golden"), strings.TrimPrefix(dir, above), nil
		}
	}
	return filepath.Join(dir, "golden"), "", nil
}

// realFolder resolves links before "..", as the system does when it opens the file.
func realFolder(file string) (string, error) {
	dir, _ := filepath.Split(file)
	if !filepath.IsAbs(dir) {
		working, err := os.Getwd()
		if err != nil {
			return "", err
		}
		dir = working + string(filepath.Separator) + dir
	}
	return filepath.EvalSymlinks(dir)
}

func isFolderName(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.ContainsAny(name, "/\x00")
}
