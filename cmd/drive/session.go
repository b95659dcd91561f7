package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"drive/cmd/drive/internal/session"
	"drive/cmd/drive/internal/workflow"
	"drive/engine/report"
	"drive/engine/turn"
)

func sessionCommand() *cli.Command {
	asJSON := func() cli.Flag { return &cli.BoolFlag{Name: "json", Usage: "prints JSON"} }
	body := func(required bool) cli.Flag {
		return &cli.StringFlag{Name: "body", Usage: "the message's `text`, or - to read it from standard input", Required: required}
	}
	commands := []*cli.Command{{
		Name:   "list",
		Usage:  "lists the sessions of all your projects",
		Flags:  append(openCodeFlags(), asJSON()),
		Action: listSessions,
	}, {
		Name:  "create",
		Usage: "makes a session with a name, and sends it its first message",
		Flags: append(openCodeFlags(),
			&cli.StringFlag{Name: "name", Usage: "its `name`, which no other session has", Required: true},
			&cli.StringFlag{Name: "cwd", Value: ".", Usage: "the `folder` that it works in", TakesFile: true},
			body(false), turnTimeoutFlag(), asJSON()),
		Action: createSession,
	}, {
		Name:  "send",
		Usage: "sends a session a message, and prints its answer",
		Flags: append(openCodeFlags(),
			&cli.StringFlag{Name: "to", Usage: "the session's `name` or id", Required: true},
			&cli.BoolFlag{Name: "force", Usage: "sends even if the session's state is unknown"},
			body(true), turnTimeoutFlag(), asJSON()),
		Action: sendToSession,
	}, {
		Name:   "mcp",
		Usage:  "is an MCP server with which a session messages another, or runs a workflow",
		Flags:  append(openCodeFlags(), dirFlag(), turnTimeoutFlag()),
		Action: serveSessionTools,
	}}
	for _, command := range commands {
		command.Before = onlyOptions
	}
	return &cli.Command{Name: "session", Usage: "lists and messages your own OpenCode sessions", Action: noSuchCommand, Commands: commands}
}

// onlyOptions catches a text without quotes, of which only the first word would be sent.
func onlyOptions(ctx context.Context, command *cli.Command) (context.Context, error) {
	if command.NArg() > 0 {
		return ctx, fmt.Errorf("%q takes only options, and %q is none. Put quotes around a text that has spaces.", command.FullName(), command.Args().First())
	}
	return ctx, nil
}

func turnTimeoutFlag() cli.Flag {
	return &cli.DurationFlag{Name: "timeout", Value: 30 * time.Minute, Usage: "interrupts a turn after this `duration`", Validator: func(limit time.Duration) error {
		if limit <= 0 {
			return errors.New("it must be more than 0, such as 90s or 10m")
		}
		return nil
	}}
}

func openSessions(ctx context.Context, command *cli.Command) (*session.Directory, error) {
	install, err := findOpenCode(ctx, command)
	if err != nil {
		return nil, err
	}
	return session.Open(ctx, install)
}

func listSessions(ctx context.Context, command *cli.Command) error {
	directory, err := openSessions(ctx, command)
	if err != nil {
		return err
	}
	defer directory.Close()
	sessions, err := directory.List(ctx)
	switch {
	case err != nil:
		return err
	case command.Bool("json"):
		return json.NewEncoder(os.Stdout).Encode(sessions)
	case len(sessions) == 0:
		fmt.Println(`There is no session. "drive session create" makes one.`)
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tNAME\tSTATE\tFOLDER")
	for _, s := range sessions {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", workflow.OneLine(s.ID), workflow.OneLine(s.Name), s.State, workflow.OneLine(s.Folder))
	}
	return table.Flush()
}

func createSession(ctx context.Context, command *cli.Command) error {
	name := command.String("name")
	folder, err := existing("-cwd", command.String("cwd"), true)
	if err = errors.Join(session.CheckName(name), err); err != nil {
		return err
	}
	return deliverBody(ctx, command, func(directory *session.Directory) (session.Session, error) {
		created, err := directory.Create(ctx, name, folder)
		if err == nil && !command.Bool("json") {
			fmt.Fprintf(os.Stderr, "%s: created as %s\n", name, created.ID)
		}
		return created, err
	})
}

func sendToSession(ctx context.Context, command *cli.Command) error {
	return deliverBody(ctx, command, func(directory *session.Directory) (session.Session, error) {
		return directory.Find(ctx, command.String("to"))
	})
}

// deliverBody sends the command's -body, if it has one, to the session that pick gives.
func deliverBody(ctx context.Context, command *cli.Command, pick func(*session.Directory) (session.Session, error)) error {
	body, err := messageBody(ctx, command)
	if err != nil {
		return err
	}
	directory, err := openSessions(ctx, command)
	if err != nil {
		return err
	}
	defer directory.Close()
	to, err := pick(directory)
	if err != nil {
		return err
	}
	receipt := session.Receipt{ID: to.ID, Name: to.Name, Progress: turn.Unsent.String()}
	if body != "" {
		message := session.Message{Body: body, Timeout: command.Duration("timeout"), Force: command.Bool("force")}
		if !command.Bool("json") {
			message.Reached = func(stage turn.Progress) { fmt.Fprintf(os.Stderr, "%s: %s\n", workflow.OneLine(to.Name), stage) }
		}
		receipt = directory.Send(ctx, to, message)
	}
	if err := printReceipt(receipt, command.Bool("json")); err != nil || receipt.Error == "" {
		return err
	}
	return map[string]exitStatus{turn.Unsent.String(): 1, turn.Accepted.String(): 3, turn.Delivered.String(): 4}[receipt.Progress]
}

func messageBody(ctx context.Context, command *cli.Command) (string, error) {
	body := command.String("body")
	if !command.IsSet("body") {
		return "", nil
	} else if body != "-" {
		return body, session.CheckBody(body)
	}
	var data []byte
	read := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(os.Stdin, session.MaxBody+1))
		read <- err
	}()
	select {
	case err := <-read:
		return string(data), errors.Join(err, session.CheckBody(string(data)))
	case <-ctx.Done():
		return "", errFailed
	}
}

func printReceipt(receipt session.Receipt, asJSON bool) (err error) {
	name, answer := workflow.OneLine(receipt.Name), receipt.Answer
	switch {
	case asJSON:
		err = json.NewEncoder(os.Stdout).Encode(receipt)
	case receipt.Error != "":
		fmt.Fprintf(os.Stderr, "%s: %s, and not answered: %s\n", name, receipt.Progress, report.Message(receipt.Error, os.Getenv))
	case receipt.Progress == turn.Answered.String():
		if fmt.Fprintf(os.Stderr, "%s: answered\n", name); term.IsTerminal(int(os.Stdout.Fd())) {
			answer = report.Safe(answer)
		}
		_, err = fmt.Println(answer)
	}
	return err
}

func serveSessionTools(ctx context.Context, command *cli.Command) error {
	project, err := existing("-dir", command.String("dir"), true)
	if err != nil {
		return err
	}
	install, err := findOpenCode(ctx, command)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	run := []string{self, "workflow", "run", "-opencode", command.String("opencode"), "-dev", command.String("dev")}
	return session.Tools{Install: install, Project: project, Timeout: command.Duration("timeout"), Workflow: run}.Serve(ctx, version())
}
