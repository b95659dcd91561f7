package live

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
)

const maxRequestBytes = 16 << 20

// Action is a step in YAML, or a command such as "ui.type" with its JSON parameters.
type Action struct{ Step, Command, Params string }

// Request is what an instance is asked to do: its actions in order, and then what else is set.
type Request struct {
	Actions []Action
	// Screen and Image ask for the screen as text and as a PNG. Alone, they do not wait for another's steps.
	Screen, Image bool
	// Save is the absolute path that a draft is wanted for.
	Save          string
	Restart, Stop bool

	// Dir and Env are the asker's, for the paths and the ${{ env.NAME }} in steps.
	Dir string
	Env []string
}

// Response is what came of a request, or of a start.
type Response struct {
	// Reading is the JSON, the boolean or the path that the last action read.
	Reading string
	Screen  string
	Image   []byte
	// Pictures, which include reports, and Videos are the files that were made.
	Pictures, Videos []string
	Draft            *Draft
	Failure          *Failure
}

// Failure is an error from an instance.
type Failure struct {
	Message string
	// Placed is set if the message starts with a position.
	Placed bool
	// Ran tells a step that failed from a request that was refused.
	Ran bool
}

func (f *Failure) Error() string { return f.Message }

// Err is the failure, if there is one.
func (r Response) Err() error {
	if r.Failure == nil {
		return nil
	}
	return r.Failure
}

// Send has the running instance do a request. Ending ctx cancels the step that it is at.
// A response may have a screen and files even with an error.
func (e *Entry) Send(ctx context.Context, request Request) (response Response, err error) {
	if request.Dir, err = os.Getwd(); err != nil && len(request.Actions) > 0 {
		return response, err
	}
	request.Env = os.Environ()
	body, _ := json.Marshal(request)
	if len(body) > maxRequestBytes {
		return response, fmt.Errorf("these steps are larger than the limit of %d MB. Send fewer at a time.", maxRequestBytes>>20)
	}
	post, _ := http.NewRequestWithContext(ctx, http.MethodPost, "http://instance/", bytes.NewReader(body))
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", filepath.Join(e.dir, socketFile))
	}}
	answer, err := transport.RoundTrip(post)
	if err == nil {
		defer answer.Body.Close()
		err = json.NewDecoder(answer.Body).Decode(&response)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return response, &Failure{Message: "interrupted.", Ran: true}
	case err != nil:
		return response, fmt.Errorf("the instance %q (process %d) did not answer: %w", e.Name, e.Pid, err)
	}
	return response, response.Err()
}

// listen serves requests on the entry's socket.
func (e *Entry) listen(handle func(context.Context, Request) Response) (*http.Server, error) {
	path := filepath.Join(e.dir, socketFile)
	_ = os.Remove(path) // A start that was killed may have left one.
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request Request
		// net/http notices a hang-up only once the body has been read to its end.
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
		if err = errors.Join(err, json.Unmarshal(body, &request)); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		_ = json.NewEncoder(w).Encode(handle(r.Context(), request))
	})}
	go func() { _ = server.Serve(listener) }()
	return server, nil
}
