package opencode

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"drive/engine/verbatim"
	"drive/engine/wake"
)

const maxResponseBytes = 64 << 20

// These use no proxy. A server may close an idle connection just as a request
// is sent on it, so only a GET, which net/http then repeats, is sent on a used one.
var (
	forReading  = &http.Client{Transport: &http.Transport{IdleConnTimeout: time.Second}}
	forChanging = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
)

// Client calls one server's HTTP API about one project.
type Client struct {
	API
	address, password, dir string
	line                   Line
}

// Client connects to a server of this OpenCode. dir is the project.
func (i *Install) Client(server *Server, password, dir string) *Client {
	c := &Client{address: server.Address, password: password, dir: dir, line: i.Line}
	c.API = i.Line.api(c)
	return c
}

// In is a client of the same server about another project.
func (c *Client) In(dir string) *Client {
	other := *c
	other.dir, other.API = dir, c.line.api(&other)
	return &other
}

// Response is an answer of the API.
type Response struct {
	Status int
	Body   []byte
	// Page is set if it is HTML: a server answers any unknown path with its web app.
	Page bool
}

// Do sends one request. path starts with a slash; a body that is not nil goes as JSON.
func (c *Client) Do(ctx context.Context, method, path string, body any) (Response, error) {
	response, err := c.send(ctx, method, path, body)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	if len(data) > maxResponseBytes {
		return Response{}, fmt.Errorf("OpenCode's answer to %s %s is larger than %d MB, which is the limit. Ask for less at once.", method, path, maxResponseBytes>>20)
	}
	return Response{response.StatusCode, data, strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")}, err
}

func (c *Client) send(ctx context.Context, method, path string, body any) (*http.Response, error) {
	var content io.Reader
	if body != nil {
		data, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		content = bytes.NewReader(data)
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://"+c.address+path, content)
	if err != nil {
		return nil, err
	}
	request.SetBasicAuth("opencode", c.password)
	request.Header.Set("X-Opencode-Directory", url.PathEscape(c.dir))
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	client := forChanging
	if method == http.MethodGet {
		client = forReading
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("OpenCode's server did not answer: %w", err)
	}
	return response, nil
}

// statusError is an answer that is no success.
type statusError struct {
	error
	status int
}

func hasStatus(err error, status int) bool {
	refusal, ok := errors.AsType[statusError](err)
	return ok && refusal.status == status
}

// NotFound reports whether a request failed because its session, or whatever else it names, does not exist.
func NotFound(err error) bool { return hasStatus(err, http.StatusNotFound) }

// call is Do for a request that must succeed; result may be nil.
func (c *Client) call(ctx context.Context, method, path string, body, result any) error {
	response, err := c.Do(ctx, method, path, body)
	if err != nil {
		return err
	}
	if response.Status/100 != 2 {
		return statusError{fmt.Errorf("OpenCode answered %s %s with status %d: %.600s", method, path, response.Status, response.Body), response.Status}
	}
	if response.Page {
		return fmt.Errorf("this OpenCode has no %s %s, which drive needs.\n%s", method, path, HowToInstall)
	}
	if result == nil {
		return nil
	}
	if err := verbatim.Decode(response.Body, result); err != nil {
		return fmt.Errorf("drive does not understand this OpenCode's answer to %s %s: %w", method, path, err)
	}
	return nil
}

func (c *Client) get(ctx context.Context, path string, result any) error {
	return c.call(ctx, http.MethodGet, path, nil, result)
}

// getWhile is get, asked again at intervals for as long as the answer has that status.
func (c *Client) getWhile(ctx context.Context, status int, interval time.Duration, path string, result any) error {
	err := c.get(ctx, path, result)
	for hasStatus(err, status) {
		if err = wake.Sleep(ctx, interval); err == nil {
			err = c.get(ctx, path, result)
		}
	}
	return err
}
