// Command drive tests and controls OpenCode, the terminal coding agent.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/urfave/cli/v3"

	"drive/cmd/drive/internal/suite"
	"drive/scenario"
)

func main() { os.Exit(exitCode(app().Run(untilSignal(), os.Args))) }

// untilSignal ends at the first signal to stop, after which drive saves what it has. A later one ends drive at once.
func untilSignal() context.Context {
	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	ctx, cancel := context.WithCancelCause(context.Background())
	context.AfterFunc(signalled, func() {
		// The terminal, or the program that reads the output, may have gone too.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGPIPE)
		// One cause can send a signal twice: to the process group, and by way of a parent such as npm or timeout.
		time.AfterFunc(time.Second, stop)
		cancel(context.Cause(signalled))
	})
	return ctx
}

// The headings of "drive help", which sorts them by the alphabet.
const (
	tests           = "Automatic tests, with a scripted model"
	instanceControl = "Live instances, to try things step by step with a scripted model"
	realWork        = "Real work, with your own OpenCode and model"
	reference       = "Reference and set-up"
)

func under(heading string, commands ...*cli.Command) []*cli.Command {
	for _, command := range commands {
		command.Category = heading
	}
	return commands
}

func app() *cli.Command {
	root := &cli.Command{
		Name:                  "drive",
		Usage:                 "tests and controls OpenCode with YAML scenarios",
		Description:           `To begin, run "drive new scenarios/hello.yaml". For a command's options, run "drive test -help".`,
		Version:               version(),
		EnableShellCompletion: true,
		ConfigureShellCompletionCommand: func(completion *cli.Command) {
			completion.Hidden, completion.Category, completion.Usage = false, reference, "prints a script with which bash, zsh, fish or pwsh completes drive's commands"
		},
		ExitErrHandler: func(context.Context, *cli.Command, error) {},
		Action:         noSuchCommand,
		Commands: slices.Concat(
			under(tests, newCommand(), recordCommand(), testCommand(), checkCommand(), runCommand(), reportCommand(), exportCommand()),
			under(instanceControl, initCommand(), startCommand(), sendCommand(), saveCommand(), restartCommand(), stopCommand(),
				dirCommand(), listCommand(), pruneCommand(), mcpCommand(), skillCommand()),
			under(realWork, workflowCommand(), sessionCommand(), workerCommand()),
			under(reference, stepsCommand(), schemaCommand(), doctorCommand(), versionCommand()),
		),
	}
	_ = root.Walk(func(command *cli.Command) error {
		command.OnUsageError = usageError
		command.DisableSliceFlagSeparator = true // A comma in a -var value is text.
		if len(command.Commands) == 0 && command.ArgsUsage == "" {
			command.Before = onlyOptions
		}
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
	if name := command.Args().First(); suite.IsScenario(name) && command == command.Root() {
		return fmt.Errorf("name a command before the file, as in: drive test %s", shellescape.Quote(name))
	} else if name != "" {
		return fmt.Errorf("there is no command %q.%s To list them, run \"%s help\".", name, scenario.Suggest(name, names), command.FullName())
	}
	if err := cli.ShowSubcommandHelp(command); err != nil {
		return err
	}
	return errors.New("name a command.")
}

// onlyOptions refuses a word that a command would pass over, such as the second of a text without quotes.
func onlyOptions(ctx context.Context, command *cli.Command) (context.Context, error) {
	if command.NArg() == 0 {
		return ctx, nil
	}
	word, advice := command.Args().First(), fmt.Sprintf(`To see them, run "%s -help".`, command.FullName())
	switch {
	case command.IsSet("body") || command.IsSet("name"):
		advice = "Put quotes around a text that has spaces."
	case command.Category == instanceControl && slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool { return flag.Names()[0] == "name" }):
		advice = fmt.Sprintf(`To name an instance, write "-name %s".`, word)
	}
	return ctx, fmt.Errorf("%q takes only options, and %q is none. %s", command.FullName(), word, advice)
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
