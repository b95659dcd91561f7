package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"drive/schemas"
	"drive/steps"
)

func schemaCommand() *cli.Command {
	return &cli.Command{
		Name:  "schema",
		Usage: "prints the JSON Schema of a scenario, for editors",
		Flags: []cli.Flag{&cli.BoolFlag{Name: "results", Usage: "prints that of -json results instead"}},
		Action: func(_ context.Context, command *cli.Command) error {
			if command.Bool("results") {
				fmt.Printf("%s", schemas.Results)
			} else {
				fmt.Printf("%s", steps.Language().JSONSchema())
			}
			return nil
		},
	}
}
