package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"drive/engine"
	"drive/engine/cast"
	"drive/engine/video"
	"drive/scenario"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:        "export",
		Usage:       "makes an MP4 or a GIF of a recording",
		ArgsUsage:   "FILE.cast [VIDEO.mp4 or VIDEO.gif]",
		Description: "With no options, the video is the one that the scenario asked for. Any of -from, -to, -speed and -hold replaces its clips.",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "keys", Usage: "shows pressed keys; -keys=false hides them"},
			&cli.BoolFlag{Name: "pointer", Usage: "shows the mouse pointer; -pointer=false hides it"},
			&cli.BoolFlag{Name: "footer", Usage: "shows captions and a time code; -footer=false hides them"},
			&cli.StringFlag{Name: "from", Usage: "begins at this `mark`, or at a time such as 2.5s"},
			&cli.StringFlag{Name: "to", Usage: "ends at this `mark` or time"},
			&cli.FloatFlag{Name: "speed", Value: 1, Usage: "multiplies the speed by this `factor`", Validator: atLeast(0.01)},
			&cli.DurationFlag{Name: "hold", Usage: "keeps the last picture for this `time`, such as 2s"},
		},
		Action: exportVideo,
	}
}

func exportVideo(ctx context.Context, command *cli.Command) error {
	if n := command.NArg(); n < 1 || n > 2 {
		return errors.New(`name a recording and, if you like, its video, as in: drive export tui-main.cast demo.gif. A scenario with "record: true" leaves a recording.`)
	}
	source := command.Args().First()
	renderer, err := newRenderer()
	if err != nil {
		return err
	}
	recording, err := video.Open(source)
	if err != nil {
		return fmt.Errorf("%s: %w.", source, err)
	}
	defer recording.Close()
	override(&recording.Options, command)
	path := cmp.Or(command.Args().Get(1), recording.Beside(source))
	if err := recording.Export(ctx, renderer, path); errors.Is(err, video.ErrNoFFmpeg) {
		return fmt.Errorf("%w. Or make a GIF, by naming a video that ends in .gif.", err)
	} else if err != nil {
		return fmt.Errorf("no video was made: %w.", err)
	}
	printLines(path)
	if recording.Cut {
		return fmt.Errorf("the video is incomplete, because %w.", cast.ErrCut)
	}
	return nil
}

// override changes what the flags name, and leaves the rest as the recording has it.
func override(options *video.Options, command *cli.Command) {
	if command.IsSet("keys") {
		options.Keys = command.Bool("keys")
	}
	if command.Bool("pointer") {
		options.Pointer = cmp.Or(options.Pointer, engine.VideoOptions(scenario.NewRecord(false, true)).Pointer)
	} else if command.IsSet("pointer") {
		options.Pointer = nil
	}
	if command.IsSet("footer") {
		options.Footer = new(command.Bool("footer"))
	}
	if slices.ContainsFunc([]string{"from", "to", "speed", "hold"}, command.IsSet) {
		options.Clips = []video.Clip{{From: command.String("from"), To: command.String("to"), Speed: command.Float("speed"), Hold: video.Duration(command.Duration("hold"))}}
	}
}
