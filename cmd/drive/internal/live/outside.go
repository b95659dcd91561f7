package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"drive/engine/opencode"
	"drive/engine/render"
)

// outsidePatience is long, since OpenCode types by itself at some 60 characters a second.
const outsidePatience = 2 * time.Minute

// SendOutside does a request on the OpenCode that the user started with OPENCODE_DRIVE=1.
// Neither its terminal nor its model is drive's, so it takes commands and no steps.
func (r *Registry) SendOutside(ctx context.Context, request Request, renderer *render.Renderer) (response Response, err error) {
	actions := make([]action, len(request.Actions))
	for n, sent := range request.Actions {
		if sent.Command == "" {
			return response, ErrNoneVisible
		}
		if actions[n], err = readCommand(sent); err != nil {
			return response, err
		}
	}
	socket, err := opencode.DialSocket(ctx, opencode.DefaultSocket, outsidePatience)
	if err != nil {
		return response, fmt.Errorf("no instance is visible, and no OpenCode that was started with OPENCODE_DRIVE=1 answers. Start one, or %w", ErrNoneVisible)
	}
	defer socket.Close()
	for n, a := range actions {
		if response.Reading, err = r.callOutside(ctx, socket, a.command, request.Actions[n].Params, renderer); err != nil {
			return response, ran(err)
		}
	}
	if request.Screen {
		screen, err := socket.Screen(ctx)
		if err != nil {
			return response, ran(err)
		}
		response.Screen = screenText(screen)
	}
	return response, nil
}

func (r *Registry) callOutside(ctx context.Context, socket *opencode.Socket, c *command, params string, renderer *render.Renderer) (reading string, err error) {
	switch c.method {
	case "ui.recording.finish":
		return "", errors.New(`only an instance can be recorded. Start one with "drive start -record".`)
	case "ui.state", "ui.snapshot", "ui.capture":
		var result json.RawMessage
		err := socket.Call(ctx, c.method, nil, &result)
		return indented(result), err
	case "ui.enter":
		return "", socket.Call(ctx, c.method, nil, nil)
	case "ui.matches", "ui.screenshot":
	default:
		return "", socket.Call(ctx, c.method, json.RawMessage(params), nil)
	}
	screen, err := socket.Screen(ctx)
	if err != nil {
		return "", err
	}
	if c.method == "ui.matches" {
		return strconv.FormatBool(shows(screen, c.Text)), nil
	}
	folder, err := r.Media()
	if err == nil {
		err = os.MkdirAll(folder, 0o777)
	}
	if err == nil {
		folder, err = os.MkdirTemp(folder, "opencode-")
	}
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, cmp.Or(c.Name, "screen")+".png")
	return path, render.WritePNG(path, renderer.Image(screen))
}
