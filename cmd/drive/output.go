package main

import (
	"errors"
	"fmt"
	"os"

	"drive/cmd/drive/internal/live"
	"drive/engine/report"
	"drive/engine/verbatim"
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

// printJSON prints a value on one line.
func printJSON(value any) error {
	_, err := fmt.Println(report.Safe(string(verbatim.Line(value))))
	return err
}
