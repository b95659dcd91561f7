package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/google/renameio/v2"
	"github.com/urfave/cli/v3"

	"drive/cmd/drive/internal/suite"
	"drive/schemas"
)

//go:embed starter.yaml
var starter string

// schemaFile lies beside a scenario, so that an editor finds it offline and on any machine.
const schemaFile = ".drive.schema.json"

func newCommand() *cli.Command {
	return &cli.Command{
		Name:      "new",
		Usage:     "writes a scenario to start from",
		ArgsUsage: "FILE",
		Action: func(_ context.Context, command *cli.Command) error {
			path, err := newScenarioPath(command)
			if err != nil {
				return err
			}
			if err := createScenario(path, starter); err != nil {
				return err
			}
			announceScenario(path)
			return nil
		},
	}
}

// newScenarioPath is the file that a command is to write.
func newScenarioPath(command *cli.Command) (string, error) {
	if command.NArg() != 1 {
		return freePath("", command.FullName())
	}
	return freePath(command.Args().First(), command.FullName())
}

// freePath gives a path its ending, and refuses one that is taken before any work is done for it.
func freePath(path, command string) (string, error) {
	if _, name := filepath.Split(path); strings.Trim(name, ".") == "" {
		return "", fmt.Errorf(`name the file to write, as in "%s scenarios/hello.yaml".`, command)
	}
	if !suite.IsScenario(path) {
		path += ".yaml"
	}
	if _, err := os.Lstat(path); err == nil {
		return "", errTaken(path)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return path, nil
}

func errTaken(path string) error {
	return fmt.Errorf("%s already exists, and drive never overwrites a scenario. Choose another name.", path)
}

func announceScenario(path string) {
	printLines(fmt.Sprintf("Wrote %s. Next:\n  drive test -update %[2]s   plays it and makes its golden\n  drive test %[2]s           plays it and compares", path, shellescape.Quote(path)))
}

// createScenario writes a new file whose first line leads an editor to the schema. It never overwrites.
func createScenario(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := renameio.WriteFile(filepath.Join(filepath.Dir(path), schemaFile), schemas.Scenario, 0o644); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return errTaken(path)
	} else if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "# yaml-language-server: $schema=./%s\n%s", schemaFile, text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path) // A part of a scenario might pass.
	}
	return err
}
