package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"drive/engine/opencode"
	"drive/engine/turn"
)

const askingUser = `
permissions: {shell: ask}
steps:
  - queue: {toolCall: {name: question, input: {questions: [{question: "Which colour?", header: Colour, options: [{label: Red, description: Warm}]}]}}}
  - queue: {when: Mauve, toolCall: {name: shell, input: {command: touch mauve, description: Paint}}}
  - queue: Painted.
  - queue: [{text: Half of it, chunkSize: 1, delay: 30ms}, hold: half]
  - queue: ["Cut ", finish: none]
  - serve: short.
`

// TestTurns has what a workflow does not use of the turn runner: answers to asks, and a prompt's progress.
func TestTurns(t *testing.T) {
	for _, variable := range []string{openCode2, openCode1} {
		t.Run(variable, func(t *testing.T) {
			home := openHome(t, variable, askingUser)
			install, err := opencode.Find(t.Context(), needOpenCode(t, variable), "")
			if err != nil {
				t.Fatal(err)
			}
			server, err := install.ServePrivate(t.Context(), opencode.PrivateOptions{Dir: string(home.Project()), Env: home.Env()})
			if err != nil {
				t.Fatal(err)
			}
			defer server.Close()
			if _, err := install.Client(server.Server, "wrong", string(home.Project())).Sessions(t.Context()); err == nil || !strings.Contains(err.Error(), "401") {
				t.Errorf("with a wrong password: %v", err)
			}
			runner, err := turn.Start(t.Context(), server.Client)
			if err != nil {
				t.Fatal(err)
			}
			defer runner.Close()

			var asked []string
			request := turn.Request{Submission: opencode.Submission{Text: "Paint"}, Title: "Test"}
			request.Observe = func(u opencode.Update) {
				for _, question := range u.Ask.Questions {
					asked = append(asked, question.Text, question.Options[0])
				}
				asked = append(asked, u.Ask.Resources...)
			}
			request.Ask = func(context.Context, opencode.Ask) opencode.Reply {
				return opencode.Reply{Answers: [][]string{{"Mauve"}}}
			}
			result, err := runner.Run(t.Context(), request)
			if err != nil || result.Text != "Painted." || result.Progress != turn.Answered || !home.Project().Has("mauve") || !slices.Equal(asked, []string{"Which colour?", "Red", "touch mauve"}) {
				t.Fatalf("got %+v, %v, after being asked %q", result, err, asked)
			}

			ctx, interrupt := context.WithCancelCause(t.Context())
			enough := errors.New("enough")
			request.Session, request.Observe = result.Session, func(u opencode.Update) {
				if u.Kind == opencode.Said {
					interrupt(enough)
				}
			}
			if result, err = runner.Run(ctx, request); !errors.Is(err, enough) || result.Progress != turn.Delivered {
				t.Fatalf("an interrupted turn gave %+v, %v", result, err)
			}
			interrupt(nil)
			if activity, err := server.Client.Activity(t.Context()); err != nil || activity != opencode.Idle {
				t.Errorf("after the interrupt, the activity is %v, %v", activity, err)
			}
			if result, err = runner.Run(t.Context(), request); err != nil || result.Text != "Cut short." {
				t.Errorf("the next turn, whose stream broke off, gave %+v, %v", result, err)
			}
		})
	}
}
