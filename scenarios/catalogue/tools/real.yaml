name: Real tools at work
description: Nothing is controlled here, so the counts, outputs and errors are OpenCode's own.
viewport: 100x45
project:
  files:
    notes.txt: "Buy milk.\n"
steps:
  - queue: {toolCall: {name: glob, input: {pattern: "*.txt"}}}
  - queue: {toolCall: {name: grep, input: {pattern: milk}}}
  - queue: {toolCall: {name: write, input: {path: list.md, content: "# Shopping\n- milk\n"}}}
  - queue: {toolCall: {name: shell, input: {command: cat list.md}}}
  - queue: All of that worked.
  - submit: Make a list
  - waitFor: All of that worked.
  - screenshot: succeeded
  - queue: {toolCall: {id: missing, name: read, input: {path: missing.txt}}}
  - queue: {toolCall: {id: unmatched, name: edit, input: {path: notes.txt, oldString: eggs, newString: bread}}}
  - queue: {toolCall: {name: shell, input: {command: "echo No rule for target; exit 2"}}}
  - queue: None of that worked.
  - submit: Now break things
  - waitFor: None of that worked.
  - screenshot: failed
  - expectTool: {call: missing, status: failed}
  - expectTool: {call: unmatched, status: failed}
