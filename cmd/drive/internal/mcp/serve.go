// Package mcp has drive's two MCP servers: one for sealed live instances, and one for the user's own sessions and workflows.
package mcp

import (
	"context"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"drive/engine/wake"
)

// heartbeat is between the notifications that keep a client from giving up on a long call.
const heartbeat = 2 * time.Second

var readOnly = &sdk.ToolAnnotations{ReadOnlyHint: true}

// serve speaks on standard input and output until the client leaves or serving ends, which also cancels the calls under way.
func serve(serving context.Context, server *sdk.Server) error {
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(serving, cancel)()
			if call, is := request.(*sdk.CallToolRequest); is && call.Params != nil && call.Params.GetProgressToken() != nil {
				go reportProgress(ctx, call.Session, call.Params.GetProgressToken())
			}
			return next(ctx, method, request)
		}
	})
	if err := server.Run(serving, &sdk.StdioTransport{}); serving.Err() == nil {
		return err
	}
	return nil
}

func reportProgress(ctx context.Context, client *sdk.ServerSession, token any) {
	for beat := 1.0; wake.Sleep(ctx, heartbeat) == nil; beat++ {
		_ = client.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: beat})
	}
}
