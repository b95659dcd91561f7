package main

import (
	"context"
	"fmt"
	"os/signal"

	"github.com/urfave/cli/v3"
)

func checkCommand() *cli.Command {
	return &cli.Command{
		Name:      "check",
		Usage:     "finds the mistakes in scenarios, without launching anything",
		ArgsUsage: "[files or folders]",
		Flags:     []cli.Flag{varFlag()},
		Action: func(_ context.Context, command *cli.Command) error {
			signal.Reset() // There is nothing to clean up, so a signal may end it at once.
			plans, err := loadPlans(command)
			if err != nil {
				return err
			}
			if len(plans) == 1 {
				fmt.Println("1 scenario is valid.")
			} else {
				fmt.Println(len(plans), "scenarios are valid.")
			}
			return nil
		},
	}
}
