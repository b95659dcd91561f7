package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"drive/cmd/drive/internal/mcp"
	"drive/cmd/drive/internal/session"
	"drive/engine/report"
	"drive/engine/turn"
)

func sessionCommand() *cli.Command {
	body := func(required bool) cli.Flag {
		return &cli.StringFlag{Name: "body", Usage: "the message's `text`, or - to read it from standard input", Required: required}
	}
	commands := []*cli.Command{{
		Name:   "list",
		Usage:  "lists the sessions of all your projects",
		Flags:  append(openCodeFlags(), jsonFlag()),
		Action: listSessions,
	}, {
		Name:  "create",
		Usage: "makes a session with a name, and sends it its first message",
		Flags: append(openCodeFlags(),
			&cli.StringFlag{Name: "name", Usage: "its `name`, which no other session has", Required: true},
			&cli.StringFlag{Name: "cwd", Value: ".", Usage: "the `folder` that it works in", TakesFile: true},
			body(false), turnTimeoutFlag(), jsonFlag()),
		Action: createSession,
	}, {
		Name:  "send",
		Usage: "sends a session a message, and prints its answer",
		Flags: append(openCodeFlags(),
			&cli.StringFlag{Name: "to", Usage: "the session's `name` or id", Required: true},
			&cli.BoolFlag{Name: "force", Usage: "sends even if the session's state is unknown"},
			body(true), turnTimeoutFlag(), jsonFlag()),
		Action: sendToSession,
	}, {
		Name:   "mcp",
		Usage:  "is an MCP server with which a session messages another, or runs a workflow",
		Flags:  append(openCodeFlags(), dirFlag(), turnTimeoutFlag()),
		Action: serveSessionTools,
	}}
	return &cli.Command{Name: "session", Usage: "lists and messages your own OpenCode sessions", Action: noSuchCommand, Commands: commands}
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
		return printJSON(sessions)
	case len(sessions) == 0:
		fmt.Println(`There is no session. "drive session create" makes one.`)
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tNAME\tSTATE\tFOLDER")
	for _, s := range sessions {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", report.Flat(s.ID), report.Flat(s.Name), s.State, report.Flat(s.Folder))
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
			notef("%s: created as %s", name, created.ID)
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
			message.Reached = func(stage turn.Progress) { notef("%s: %s", report.Flat(to.Name), stage) }
		}
		receipt = directory.Send(ctx, to, message)
	}
	if err := printReceipt(receipt, command.Bool("json")); err != nil || receipt.Error == "" {
		return err
	}
	return cmp.Or(map[string]exitStatus{turn.Accepted.String(): 3, turn.Delivered.String(): 4}[receipt.Progress], errFailed)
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
	name, answer := report.Flat(receipt.Name), receipt.Answer
	switch {
	case asJSON:
		err = printJSON(receipt)
	case receipt.Error != "":
		notef("%s: %s, and not answered: %s", name, receipt.Progress, receipt.Error)
	case receipt.Progress == turn.Answered.String():
		if notef("%s: answered", name); term.IsTerminal(int(os.Stdout.Fd())) {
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
	return mcp.Sessions{Install: install, Project: project, Timeout: command.Duration("timeout"), Workflow: run}.Serve(ctx, version())
}
