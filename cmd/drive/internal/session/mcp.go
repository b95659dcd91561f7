package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"drive/engine/opencode"
	"drive/engine/wake"
)

const (
	// senderKey is where OpenCode 2 names the calling session in a call's _meta. OpenCode 1 names none.
	senderKey = "ai.opencode/sessionID"
	// heartbeat is between the notifications that keep a client from giving up on a long call.
	heartbeat = 2 * time.Second
	// maxListed keeps a list from filling the model's context.
	maxListed = 50
)

// Tools are those of "drive session mcp".
type Tools struct {
	Install *opencode.Install
	// Project is where workflows are found and run.
	Project string
	// Timeout is that of each message.
	Timeout time.Duration
	// Workflow is the command that runs the workflow whose options and name follow it.
	Workflow []string
}

// Serve answers on standard input and output until the client leaves or ctx ends.
func (t Tools) Serve(ctx context.Context, version string) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "drive-session", Version: version}, nil)
	mcp.AddTool(server, &mcp.Tool{
		Name: "list_sessions", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
		Description: "Lists the user's OpenCode sessions, the last used first. Only an idle one takes a message.",
	}, lasting(ctx, t.list))
	mcp.AddTool(server, &mcp.Tool{
		Name:        "send_message",
		Description: "Sends a message to another OpenCode session, and waits for its answer. To reply to a message that you got, just answer it.",
	}, lasting(ctx, t.send))
	mcp.AddTool(server, &mcp.Tool{Name: "run_workflow", Description: "Runs a workflow, and gives its output. " + t.knownWorkflows()}, lasting(ctx, t.runWorkflow))
	if err := server.Run(ctx, &mcp.StdioTransport{}); ctx.Err() == nil {
		return err
	}
	return nil
}

// lasting makes a handler that reports progress while it works, and ends with serving. sender is "" if the call names none.
func lasting[In any](serving context.Context, handle func(ctx context.Context, sender string, in In) (any, error)) mcp.ToolHandlerFor[In, any] {
	return func(ctx context.Context, call *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(serving, cancel)()
		if token := call.Params.GetProgressToken(); token != nil {
			go func() {
				for beat := 1.0; wake.Sleep(ctx, heartbeat) == nil; beat++ {
					_ = call.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: beat})
				}
			}()
		}
		sender, _ := call.Params.Meta[senderKey].(string)
		out, err := handle(ctx, sender, in)
		return nil, out, err
	}
}

type listInput struct {
	Skip int `json:"skip,omitempty" jsonschema:"how many sessions to pass over, to see older ones"`
}

func (t Tools) list(ctx context.Context, sender string, in listInput) (any, error) {
	directory, err := Open(ctx, t.Install)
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

func (t Tools) send(ctx context.Context, sender string, in sendInput) (any, error) {
	if err := CheckBody(in.Body); err != nil {
		return nil, err
	}
	directory, err := Open(ctx, t.Install)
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
	receipt := directory.Send(ctx, to, Message{Body: body, Timeout: t.Timeout})
	if receipt.Error != "" {
		return nil, fmt.Errorf("%s: %s", receipt.Progress, receipt.Error)
	}
	return struct {
		Receipt
		From string `json:"from"`
	}{receipt, cmp.Or(sender, "missing")}, nil
}
