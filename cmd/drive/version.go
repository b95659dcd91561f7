package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/urfave/cli/v3"
)

// release is set by the Makefile.
var release string

func version() string { return cmp.Or(release, "dev") }

func versionCommand() *cli.Command {
	return &cli.Command{
		Name:  "version",
		Usage: "prints drive's version",
		Action: func(context.Context, *cli.Command) error {
			fmt.Println("drive", version())
			return nil
		},
	}
}
