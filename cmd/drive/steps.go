package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v3"

	"drive/steps"
)

func stepsCommand() *cli.Command {
	return &cli.Command{
		Name:      "steps",
		Usage:     `lists the steps, or explains one; "header" explains the top of a file`,
		ArgsUsage: "[STEP]",
		Flags:     []cli.Flag{&cli.BoolFlag{Name: "markdown", Usage: "prints the whole reference as Markdown"}},
		Action: func(_ context.Context, command *cli.Command) error {
			switch {
			case command.Bool("markdown"):
				fmt.Print(steps.Reference())
			case command.NArg() > 1:
				return errors.New(`"drive steps" explains one step at a time, as in "drive steps waitFor".`)
			case command.NArg() == 0:
				fmt.Print(steps.Overview(), "For a step's options and an example, run \"drive steps waitFor\".\nFor the keys at the top of a file, run \"drive steps header\".\n")
			default:
				help, err := steps.Help(command.Args().First())
				fmt.Print(help)
				return err
			}
			return nil
		},
	}
}
