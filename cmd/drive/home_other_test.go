package main

import (
	"context"
	"fmt"
	"strconv"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"drive/engine/opencode"
)

// others has each script's *opencode.Private.
var others sync.Map

// other works in the user's sessions from a server of its own, as a TUI without the background service does:
//
//	other start | kill
//	other create FOLDER TITLE COUNT   prints the last id
//	other prompt ID AGENT TEXT        does not wait for the answer
//	other said ID                     prints the user's messages, each with a newline
func other(ts *testscript.TestScript, args []string) {
	ctx, home := context.Background(), homeOf(ts)
	if args[0] == "start" {
		install, err := opencode.Find(ctx, ts.Getenv(openCode2), "")
		ts.Check(err)
		server, err := install.ServePrivate(ctx, opencode.PrivateOptions{Dir: string(home.Project()), Env: home.Env()})
		ts.Check(err)
		others.Store(ts, server)
		ts.Defer(server.Close)
		return
	}
	found, _ := others.Load(ts)
	switch server := found.(*opencode.Private); args[0] {
	case "kill":
		server.Kill()
	case "create":
		count, err := strconv.Atoi(args[3])
		var id string
		for ; err == nil && count > 0; count-- {
			id, err = server.Client.In(ts.MkAbs(args[1])).CreateSession(ctx, args[2], nil)
		}
		ts.Check(err)
		fmt.Fprintln(ts.Stdout(), id)
	case "prompt":
		_, err := server.Client.Prompt(ctx, args[1], opencode.Submission{Agent: args[2], Text: args[3]})
		ts.Check(err)
	case "said":
		messages, err := server.Client.Messages(ctx, args[1])
		ts.Check(err)
		for _, message := range messages {
			if message.Role == "user" {
				fmt.Fprintln(ts.Stdout(), message.Text)
			}
		}
	default:
		ts.Fatalf("other cannot %s", args[0])
	}
}
