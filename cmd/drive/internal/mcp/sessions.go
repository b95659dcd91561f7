package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"drive/cmd/drive/internal/session"
	"drive/engine/opencode"
)

const (
	// senderKey is where OpenCode 2 names the calling session in a call's _meta. OpenCode 1 names none.
	senderKey = "ai.opencode/sessionID"
	// maxListed keeps a list from filling the model's context.
	maxListed = 50
)

// Sessions lets one of the user's sessions message another, and run workflows.
type Sessions struct {
	Install *opencode.Install
	// Project is where workflows are found and run.
	Project string
	// Timeout is that of each message.
	Timeout time.Duration
	// Workflow is the command that runs the workflow whose options and name follow it.
	Workflow []string
}

// Serve answers until the client leaves or ctx ends.
func (t Sessions) Serve(ctx context.Context, version string) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "drive-session", Version: version}, nil)
	sdk.AddTool(server, &sdk.Tool{
		Name: "list_sessions", Annotations: readOnly,
		Description: "Lists the user's OpenCode sessions, the last used first. Only an idle one takes a message.",
	}, withSender(t.list))
	sdk.AddTool(server, &sdk.Tool{
		Name:        "send_message",
		Description: "Sends a message to another OpenCode session, and waits for its answer. To reply to a message that you got, just answer it.",
	}, withSender(t.send))
	sdk.AddTool(server, &sdk.Tool{Name: "run_workflow", Description: "Runs a workflow, and gives its output. " + t.knownWorkflows()}, withSender(t.runWorkflow))
	return serve(ctx, server)
}

// withSender gives handle the id of the calling session, or "" if the call names none.
func withSender[In any](handle func(ctx context.Context, sender string, in In) (any, error)) sdk.ToolHandlerFor[In, any] {
	return func(ctx context.Context, call *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		sender, _ := call.Params.Meta[senderKey].(string)
		out, err := handle(ctx, sender, in)
		return nil, out, err
	}
}

type listInput struct {
	Skip int `json:"skip,omitempty" jsonschema:"how many sessions to pass over, to see older ones"`
}

func (t Sessions) list(ctx context.Context, sender string, in listInput) (any, error) {
	directory, err := session.Open(ctx, t.Install)
	if err != nil {
		return nil, err
	}
	defer directory.Close()
	sessions, err := directory.List(ctx)
	rest := sessions[min(max(0, in.Skip), len(sessions)):]
	return map[string]any{"you": cmp.Or(sender, "missing"), "total": len(sessions), "sessions": rest[:min(maxListed, len(rest))]}, err
}

type sendInput struct {
	To   string `json:"to" jsonschema:"the session's name or id"`
	Body string `json:"body" jsonschema:"the message"`
}

func (t Sessions) send(ctx context.Context, sender string, in sendInput) (any, error) {
	if err := session.CheckBody(in.Body); err != nil {
		return nil, err
	}
	directory, err := session.Open(ctx, t.Install)
	if err != nil {
		return nil, err
	}
	defer directory.Close()
	to, err := directory.Find(ctx, in.To)
	if err != nil {
		return nil, err
	} else if to.ID == sender {
		return nil, errors.New("unsent: that is your own session.")
	}
	from := "the OpenCode session " + sender
	if sender == "" {
		from = "another agent, whose identity is missing: OpenCode did not name it"
	}
	body := fmt.Sprintf("[A message from %s. Your answer goes back to it.]\n\n%s", from, in.Body)
	receipt := directory.Send(ctx, to, session.Message{Body: body, Timeout: t.Timeout})
	if receipt.Error != "" {
		return nil, fmt.Errorf("%s: %s", receipt.Progress, receipt.Error)
	}
	return struct {
		session.Receipt
		From string `json:"from"`
	}{receipt, cmp.Or(sender, "missing")}, nil
}
