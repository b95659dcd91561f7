package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

type object = map[string]any

// editor is the client's side of the language server protocol.
type editor struct {
	*testing.T
	to   io.Writer
	from *textproto.Reader
	uri  string
}

type editorMessage struct {
	ID             any
	Method         string
	Params, Result json.RawMessage
}

func (e editor) send(message object) {
	message["jsonrpc"] = "2.0"
	body, _ := json.Marshal(message)
	fmt.Fprintf(e.to, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

// await reads up to the wanted message, and gives the server's own requests an empty answer.
func (e editor) await(wanted func(editorMessage) bool) editorMessage {
	for {
		header, err := e.from.ReadMIMEHeader()
		if err != nil {
			e.Fatal(err)
		}
		length, _ := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
		var message editorMessage
		if err := json.NewDecoder(io.LimitReader(e.from.R, length)).Decode(&message); err != nil {
			e.Fatal(err)
		}
		switch {
		case wanted(message):
			return message
		case message.Method == "workspace/configuration":
			e.send(object{"id": message.ID, "result": []any{object{"validate": true, "hover": true, "completion": true, "schemaStore": object{"enable": false}}, object{}, object{}, object{}, object{}}})
		case message.Method != "" && message.ID != nil:
			e.send(object{"id": message.ID, "result": nil})
		}
	}
}

func (e editor) call(method string, params object) string {
	e.send(object{"id": method, "method": method, "params": params})
	return string(e.await(func(m editorMessage) bool { return m.ID == method }).Result)
}

// ask opens the text with the cursor at its ‸, and asks about that place.
func (e editor) ask(method, text string) string {
	before, after, _ := strings.Cut(text, "‸")
	lines := strings.Split(before, "\n")
	document := object{"uri": e.uri, "languageId": "yaml", "version": len(text), "text": before + after}
	e.send(object{"method": "textDocument/didOpen", "params": object{"textDocument": document}})
	return e.call(method, object{"textDocument": document, "position": object{"line": len(lines) - 1, "character": len(lines[len(lines)-1])}})
}

func TestAnEditorCompletesAndExplainsANewScenario(t *testing.T) {
	path := filepath.Join(t.TempDir(), "first.yaml")
	if output, err := exec.Command("drive", "new", path).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	data, _ := os.ReadFile(path)
	server := exec.CommandContext(t.Context(), "yaml-language-server", "--stdio")
	to, _ := server.StdinPipe()
	from, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatalf(`%v. Run "make test", which installs it`, err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	e, starter := editor{t, to, textproto.NewReader(bufio.NewReader(from)), "file://" + path}, string(data)
	e.call("initialize", object{"capabilities": object{"workspace": object{"configuration": true}}})
	e.send(object{"method": "initialized", "params": object{}})

	for _, c := range []struct{ method, text, want string }{
		{"hover", strings.Replace(starter, "- submit", "- sub‸mit", 1), "Types the text and presses Enter"},
		{"hover", strings.Replace(starter, "project:", "pro‸ject:", 1), "The folder that OpenCode works in"},
		{"completion", starter + "  - waitF‸\n", `"label":"waitForGone"`},
		{"completion", starter + "  - waitF‸\n", `"label":"waitForIdle"`},
		{"completion", starter + "  - expectFile:\n      notC‸\n", `"label":"notContains"`},
		{"completion", starter + "permissions:\n  shell: ‸\n", `"label":"ask"`},
		{"completion", starter + "view‸\n", `"label":"viewport"`},
	} {
		if got := e.ask("textDocument/"+c.method, c.text); !strings.Contains(got, c.want) {
			t.Errorf("%s lacks %s: %.500s", c.method, c.want, got)
		}
	}
}
