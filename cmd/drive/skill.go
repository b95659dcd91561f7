package main

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/urfave/cli/v3"

	"drive/steps"
)

//go:embed skill.md
var skill string

func skillCommand() *cli.Command {
	return &cli.Command{
		Name:  "skill",
		Usage: "prints a SKILL.md that teaches a coding agent to use drive",
		Action: func(context.Context, *cli.Command) error {
			fmt.Print(skill, "\n")
			for _, family := range steps.Families() {
				fmt.Printf("- %s:", family.Name)
				for _, step := range family.Steps {
					fmt.Printf(" `%s`", step.Name)
				}
				fmt.Println()
			}
			return nil
		},
	}
}
