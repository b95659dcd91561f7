package scenario

import (
	"errors"
	"os"
)

// Tool is a tool that the scenario controls.
type Tool struct {
	Name         string         `opt:"name,short,required,nonempty" doc:"A built-in tool's name, or a new one."`
	Description  string         `opt:"description" doc:"What the model is told about the tool."`
	InputSchema  map[string]any `opt:"inputSchema" doc:"The JSON Schema of its input."`
	OutputSchema map[string]any `opt:"outputSchema" doc:"The JSON Schema of its structured result."`
	Result       *ToolResult    `opt:"result" doc:"Its answer to every call, so that no step has to give one."`
	Run          string         `opt:"run,nonempty,literal" doc:"A shell command that answers each call, in the project. It gets the input as JSON on standard input. What it prints is the result; any exit code but 0 fails the call."`
	Pos          Pos
}

// Validate checks the tool's schemas.
func (t Tool) Validate() error {
	if t.Run != "" && t.Result != nil {
		return At("run", errors.New(`a tool answers with either "run" or "result". Remove one of the two`))
	}
	return errors.Join(At("inputSchema", CheckSchema(t.InputSchema)), At("outputSchema", CheckSchema(t.OutputSchema)))
}

// ToolResult is what a tool answers.
type ToolResult struct {
	Output     string    `opt:"output,short" doc:"The text that the model gets."`
	Exit       *int      `opt:"exit" min:"0" max:"255" doc:"A command's exit code."`
	Structured any       `opt:"structured" doc:"A result in the form of the tool's outputSchema."`
	Content    []Content `opt:"content" doc:"Texts and files to return."`
}

// Content is one text or one file in a tool's result.
type Content struct {
	Text string   `opt:"text,short" doc:"A text."`
	File DiskPath `opt:"file" doc:"A file, such as an image."`
	Mime string   `opt:"mime" doc:"The file's media type, such as image/png."`
}

// Validate checks that the content is one or the other.
func (c Content) Validate() error {
	if count(c.Text != "", c.File != "") != 1 {
		return errors.New(`each item of "content" needs either "text" or "file". For both, write two items`)
	}
	if c.Mime != "" && c.File == "" {
		return At("mime", errors.New(`"mime" describes a file. Add "file", or remove "mime"`))
	}
	if info, err := os.Stat(string(c.File)); err == nil && info.IsDir() {
		return At("file", errors.New(`"file" needs a file, and this is a folder. Name a file inside it`))
	}
	return nil
}

// ToolNames are the names under "tools", as written.
func (h *Header) ToolNames() []string {
	names := make([]string, len(h.Tools))
	for i, tool := range h.Tools {
		names[i] = tool.Name
	}
	return names
}
