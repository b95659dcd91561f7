package steps

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"drive/engine"
	"drive/engine/opencode"
	"drive/engine/verbatim"
	"drive/scenario"
)

type apiOptions struct {
	Path     string `opt:"path,short,required" doc:"The path and query, such as /api/session."`
	Method   string `opt:"method" enum:"GET,POST,PUT,PATCH,DELETE" default:"GET" doc:"The HTTP method."`
	Body     any    `opt:"body" doc:"What to send, as JSON."`
	Status   int    `opt:"status" min:"100" max:"599" doc:"The status that it must answer with. The default is any from 200 to 299."`
	Select   string `opt:"select,nonempty" doc:"The part of the answer that the other options are about, such as data.0.title."`
	Contains any    `opt:"contains" doc:"Text that it must contain, or a value: a map's keys, and a list's items in their order, must be in it."`
	Count    *count `opt:"count" doc:"How many items it must have."`
	As       string `opt:"as,defines" doc:"A name for it, for ${{ name }}."`
}

func (o apiOptions) Validate() error {
	if !strings.HasPrefix(o.Path, "/") {
		return scenario.At("path", errors.New("a path starts with a slash, as in /api/session. drive adds the server's address"))
	}
	if isEmpty(o.Contains) {
		return scenario.At("contains", errors.New(`every answer contains this, so it checks nothing. Give some words or, for an empty list, use "count: 0"`))
	}
	return nil
}

func (o apiOptions) Plan(s *engine.Survey) {
	if o.Contains == nil && s.Written("contains") {
		s.Refuse(`"contains: null" checks nothing. Select the map around the value, and name its key, as in "contains: {parent: null}".`)
	}
}

var api = engine.Define(engine.Spec{
	Name:    "api",
	Summary: "Calls OpenCode's HTTP API, past any network faults. A GET is repeated until its answer fits.",
	Example: "api: {path: /api/session, select: data, count: 1}",
	Traits:  engine.UsesServer | engine.ChangesServer,
}, func(ctx context.Context, b *engine.Branch, o apiOptions) error {
	client, err := b.API()
	if err != nil {
		return err
	}
	return b.Poll(ctx, func() error {
		response, err := client.Do(ctx, o.Method, o.Path, o.Body)
		if err != nil {
			return err
		}
		value, misfit := o.read(response)
		if misfit == nil {
			b.Bind(o.As, value)
			return nil
		}
		message := fmt.Sprintf("%v.\nThe answer: %s", misfit, b.Clip(string(response.Body)))
		if o.Method == http.MethodGet {
			return engine.NotYetf("%s", message)
		}
		return errors.New(message)
	})
})

// read gives the selected part of an answer, or says how the answer does not fit.
func (o apiOptions) read(response opencode.Response) (any, error) {
	if o.Status != response.Status && (o.Status != 0 || response.Status/100 != 2) {
		return nil, fmt.Errorf("OpenCode answered with status %d", response.Status)
	}
	if response.Page {
		return nil, errors.New("OpenCode answered with its web page, as it does for a path that its API does not have")
	}
	var value any
	if verbatim.Decode(response.Body, &value) != nil {
		value = string(response.Body)
	}
	value, err := selectPath(value, o.Select)
	if err != nil {
		return nil, err
	}
	if text, isText := o.Contains.(string); isText && !strings.Contains(asText(value), text) || !isText && o.Contains != nil && !contains(value, o.Contains) {
		return nil, fmt.Errorf("the answer does not contain %s", asText(o.Contains))
	}
	if o.Count != nil {
		list, isList := value.([]any)
		if !isList {
			return nil, errors.New(`the answer is not a list, so it cannot be counted. Choose the list in it with "select"`)
		}
		if o.Count.tooFew(len(list)) || o.Count.tooMany(len(list)) {
			return nil, fmt.Errorf("the number of items is %d, and should be %s", len(list), o.Count)
		}
	}
	return value, nil
}
