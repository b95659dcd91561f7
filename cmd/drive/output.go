package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"drive/cmd/drive/internal/live"
	"drive/engine/report"
	"drive/scenario"
)

// exitStatus ends a command with that code, once it has said why. Any other error is printed, and gives 2.
type exitStatus int

const errFailed exitStatus = 1

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// exitCode prints a command's error, unless the command has.
func exitCode(err error) int {
	if err == nil {
		return 0
	} else if status, said := errors.AsType[exitStatus](err); said {
		return int(status)
	}
	failure, fromInstance := errors.AsType[*live.Failure](err)
	if fromInstance && failure.Placed || errors.As(err, new(*scenario.Problem)) {
		notef("%v", err)
	} else {
		notef("drive: %v", err)
	}
	if fromInstance && failure.Ran {
		return int(errFailed)
	}
	return 2
}

// notef prints a line for a person on standard error. Nothing in it can act on a terminal or a CI log.
func notef(format string, args ...any) {
	fmt.Fprintln(os.Stderr, report.Message(fmt.Sprintf(format, args...), os.Getenv))
}

// printLines prints what a script may read. Nothing in it can act on a terminal.
func printLines(lines ...string) {
	for _, line := range lines {
		fmt.Println(report.Safe(line))
	}
}

// printJSON prints a value on one line, unless there is an indent.
func printJSON(value any, indent string) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := fmt.Print(report.Safe(text.String()))
	return err
}
