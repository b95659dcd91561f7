package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"drive/cmd/drive/internal/live"
	"drive/scenario"
)

const commandPrefix = "command."

func sendCommand() *cli.Command {
	lines := []string{`Steps and commands run from left to right, as in:
  drive send -name demo 'queue: Hi' 'submit: Hello' 'waitFor: Hi' -screen
"drive steps" lists the steps. The commands are:`}
	for _, name := range slices.Sorted(maps.Keys(live.Commands)) {
		line := "  --" + commandPrefix + name
		if example := live.Commands[name]; example == "{}" {
			line += ` ['{"name":"home"}']`
		} else if example != "" {
			line += " '" + example + "'"
		}
		lines = append(lines, line)
	}
	return &cli.Command{
		Name:            "send",
		Usage:           "does steps on a running instance, or prints its screen",
		ArgsUsage:       "[STEP or COMMAND]...",
		Description:     strings.Join(lines, "\n"),
		Flags:           []cli.Flag{nameFlag(orVisible), &cli.BoolFlag{Name: "screen", Usage: "prints the screen as text, after the steps"}},
		SkipFlagParsing: true, // The order of the commands matters.
		Action:          inRegistry(send),
	}
}

var errHelp = errors.New("help is wanted")

func readSend(args []string) (name string, request live.Request, err error) {
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if !strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "- ") {
			request.Actions = append(request.Actions, live.Action{Step: arg})
			continue
		}
		option, value, given := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		method, isCommand := strings.CutPrefix(option, commandPrefix)
		example, known := live.Commands[method]
		// Parameters that may be left out are known by their brace.
		if len(args) > 0 && !given && (option == "name" || example != "" && (example != "{}" || strings.HasPrefix(strings.TrimSpace(args[0]), "{"))) {
			value, args = args[0], args[1:]
		}
		switch {
		case isCommand && known:
			request.Actions = append(request.Actions, live.Action{Command: method, Params: value})
		case option == "name" && value == "":
			return "", request, errEmptyName
		case option == "name":
			name = value
		case option == "screen":
			request.Screen = value != "false"
		case option == "help" || option == "h":
			return "", request, errHelp
		default:
			options := []string{"-name", "-screen"}
			for method := range live.Commands {
				options = append(options, "-"+commandPrefix+method)
			}
			slices.Sort(options)
			return "", request, fmt.Errorf("there is no option -%s.%s\nTo see the options, run \"drive send -help\".", option, scenario.Suggest("-"+option, options))
		}
	}
	if len(request.Actions) == 0 && !request.Screen {
		err = errors.New(`say what to do, as in: drive send -name demo 'submit: Hello' -screen`)
	}
	return name, request, err
}

func send(ctx context.Context, command *cli.Command, registry *live.Registry) error {
	name, request, err := readSend(command.Args().Slice())
	if errors.Is(err, errHelp) {
		return cli.ShowCommandHelp(ctx, command.Root(), command.Name)
	} else if err != nil {
		return err
	}
	var response live.Response
	entry, err := registry.Find(name)
	if err == nil {
		response, err = entry.Send(ctx, request)
	} else if errors.Is(err, live.ErrNoneVisible) {
		var config live.Config
		if config, err = liveConfig(command); err == nil {
			response, err = registry.SendOutside(ctx, request, config.Renderer)
		}
	}
	single := len(request.Actions) == 1 && response.Reading != ""
	for _, picture := range response.Pictures {
		if !single || err != nil {
			notef("Saved %s", picture)
		}
	}
	switch {
	case err == nil && single:
		printLines(response.Reading)
	case err == nil && !request.Screen:
		fmt.Println("success")
	}
	if err == nil && request.Screen {
		printLines(response.Screen)
	}
	return err
}
