package opencode

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"drive/engine/proc"
	"drive/engine/sandbox"
)

// OfferSocket prepares the semantic socket of one TUI. The TUI opens it at url when given env.
func OfferSocket(box *sandbox.Sandbox) (url string, env []string, err error) {
	port, err := proc.ReservePort()
	if err != nil {
		return "", nil, err
	}
	url, name := fmt.Sprintf("ws://127.0.0.1:%d", port), fmt.Sprintf("tui-%d", port)
	// The backend's endpoint is required, and never opened.
	manifest := object{"endpoints": object{"ui": url, "backend": "ws://127.0.0.1:1"}}
	env = []string{"OPENCODE_DRIVE=" + name, "OPENCODE_DRIVE_RENDERER=visible", "DRIVE_REGISTRY_DIR=" + filepath.Join(box.Private, "sockets")}
	return url, env, writeJSON(sandbox.Folder(box.Private), "sockets/"+name+".json", manifest)
}

// DefaultSocket is where an OpenCode that was started with OPENCODE_DRIVE=1 has its semantic socket.
const DefaultSocket = "ws://127.0.0.1:40900"

// Socket is a connection to a TUI's semantic socket. It is safe for concurrent use.
type Socket struct {
	patience time.Duration

	mu     sync.Mutex
	conn   *websocket.Conn
	lastID int
}

// ErrSocket marks a call that the socket did not answer. No step may take it for "not there".
var ErrSocket = errors.New("OpenCode's TUI did not answer on its semantic socket")

// DialSocket connects and negotiates. Each later call has patience to be answered in.
func DialSocket(ctx context.Context, url string, patience time.Duration) (*Socket, error) {
	//nolint:bodyclose // The library closes it.
	conn, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: &http.Client{Transport: &http.Transport{}}})
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(maxResponseBytes)
	s := &Socket{conn: conn, patience: patience}
	if err := s.Call(ctx, "simulation.handshake", object{
		"client": object{"name": "drive", "version": "1"}, "expectedRole": "ui", "offeredVersions": []int{1},
		"requiredCapabilities": []string{"ui.snapshot", "ui.state"}, "optionalCapabilities": []string{"ui.capture", "ui.focus"},
	}, nil); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Call makes one JSON-RPC call; params and result may be nil.
func (s *Socket) Call(ctx context.Context, method string, params, result any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	s.lastID++
	request := struct {
		Version string `json:"jsonrpc"`
		ID      int    `json:"id"`
		Method  string `json:"method"`
		Params  any    `json:"params,omitempty"`
	}{"2.0", s.lastID, method, params}
	var response struct {
		ID     int
		Result json.RawMessage
		Error  *struct{ Message string }
	}
	err := wsjson.Write(ctx, s.conn, request)
	for err == nil && response.ID != request.ID {
		err = wsjson.Read(ctx, s.conn, &response)
	}
	switch {
	case err != nil:
		return fmt.Errorf("%w (%s: %w)", ErrSocket, method, err)
	case response.Error != nil:
		return fmt.Errorf("OpenCode's TUI refused %s: %s", method, response.Error.Message)
	case result == nil:
		return nil
	}
	return json.Unmarshal(response.Result, result)
}

// Close hangs up.
func (s *Socket) Close() { _ = s.conn.CloseNow() }

// Element is a part of the TUI that can be focused or clicked.
type Element struct {
	Num                 int
	X, Y, Width, Height int
	Focusable, Focused  bool
	Clickable           bool
}

// Box is the cells that the element covers.
func (e Element) Box() image.Rectangle { return image.Rect(e.X, e.Y, e.X+e.Width, e.Y+e.Height) }

// Node is a part of the TUI that says what it is.
type Node struct {
	ID, Parent, Role, Label               string
	Focused, Selected, Expanded, Disabled bool
	Element                               int
	Box                                   image.Rectangle `json:"-"`
}

// Elements lists the TUI's interactive elements.
func (s *Socket) Elements(ctx context.Context) ([]Element, error) {
	var state struct{ Elements []Element }
	err := s.Call(ctx, "ui.state", nil, &state)
	return state.Elements, err
}

// Focus gives an element the keyboard.
func (s *Socket) Focus(ctx context.Context, element int) error {
	return s.Call(ctx, "ui.focus", object{"target": element}, nil)
}

// Nodes lists the semantic nodes that have a place on the screen. One that is
// not interactive, such as a dialog, covers the nodes inside it.
func (s *Socket) Nodes(ctx context.Context) ([]Node, error) {
	var snapshot struct{ Nodes []Node }
	if err := s.Call(ctx, "ui.snapshot", nil, &snapshot); err != nil || len(snapshot.Nodes) == 0 {
		return nil, err
	}
	elements, err := s.Elements(ctx)
	nodes := snapshot.Nodes
	// Parents come first, so going backwards finishes each node before its parent needs it.
	for i := range slices.Backward(nodes) {
		node := &nodes[i]
		for _, element := range elements {
			if element.Num == node.Element {
				node.Box = element.Box()
			}
		}
		for parent := range i {
			if nodes[parent].ID == node.Parent {
				nodes[parent].Box = nodes[parent].Box.Union(node.Box)
			}
		}
	}
	return nodes, err
}

// FocusableAt is the smallest element over a cell that can take the focus.
func FocusableAt(elements []Element, x, y int) (smallest Element, found bool) {
	for _, e := range elements {
		if e.Focusable && image.Pt(x, y).In(e.Box()) && (!found || e.Width*e.Height < smallest.Width*smallest.Height) {
			smallest, found = e, true
		}
	}
	return smallest, found
}
