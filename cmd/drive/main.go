// Command drive tests and controls OpenCode, the terminal coding agent.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"

	"drive/engine/report"
	"drive/scenario"
)

// errFailed ends a command with exit code 1, once it has said what failed. Any other error gives 2.
var errFailed = errors.New("failed")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // A second signal ends drive at once.
	os.Exit(exitCode(app().Run(ctx, os.Args)))
}

// exitStatus ends a command with that code, once it has said why.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

func exitCode(err error) int {
	switch status, given := errors.AsType[exitStatus](err); {
	case given:
		return int(status)
	case err == nil:
		return 0
	case errors.Is(err, errFailed):
		return 1
	case errors.As(err, new(*scenario.Problem)):
		fmt.Fprintln(os.Stderr, report.Message(err.Error(), os.Getenv))
	default:
		fmt.Fprintln(os.Stderr, "drive:", report.Message(err.Error(), os.Getenv))
	}
	return 2
}

func app() *cli.Command {
	root := &cli.Command{
		Name:                            "drive",
		Usage:                           "tests and controls OpenCode with YAML scenarios",
		Version:                         version(),
		EnableShellCompletion:           true,
		ConfigureShellCompletionCommand: func(completion *cli.Command) { completion.Hidden = false },
		ExitErrHandler:                  func(context.Context, *cli.Command, error) {},
		Action:                          noSuchCommand,
		Commands: []*cli.Command{
			testCommand(),
			checkCommand(),
			runCommand(),
			reportCommand(),
			exportCommand(),
			newCommand(),
			stepsCommand(),
			schemaCommand(),
			workflowCommand(),
			sessionCommand(),
			workerCommand(),
			doctorCommand(),
			initCommand(),
			startCommand(),
			sendCommand(),
			saveCommand(),
			restartCommand(),
			stopCommand(),
			dirCommand(),
			listCommand(),
			pruneCommand(),
			recordCommand(),
			mcpCommand(),
			skillCommand(),
			versionCommand(),
		},
	}
	_ = root.Walk(func(command *cli.Command) error {
		command.OnUsageError = usageError
		command.DisableSliceFlagSeparator = true // A comma in a -var value is text.
		return nil
	})
	return root
}

// noSuchCommand is the action of a command that only holds others.
func noSuchCommand(_ context.Context, command *cli.Command) error {
	var names []string
	for _, inner := range command.Commands {
		names = append(names, inner.Name)
	}
	if name := command.Args().First(); name != "" {
		return fmt.Errorf("there is no command %q.%s To list them, run \"%s help\".", name, scenario.Suggest(name, names), command.FullName())
	}
	if err := cli.ShowSubcommandHelp(command); err != nil {
		return err
	}
	return errors.New("name a command.")
}

func usageError(_ context.Context, command *cli.Command, err error, _ bool) error {
	if flag, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); unknown {
		var names []string
		for _, known := range command.Flags {
			names = append(names, "-"+known.Names()[0])
		}
		err = fmt.Errorf("there is no option -%s.%s", flag, scenario.Suggest("-"+flag, names))
	}
	return fmt.Errorf("%w\nTo see the options, run \"%s -help\".", err, command.FullName())
}
