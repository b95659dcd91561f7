tools:
  - {name: shell, result: built}
steps:
  - queue: {toolCall: {name: shell, input: {command: make}}}
  - serve: Done.
  - submit: Go
  - expectTool: shell
  - expectTool: {call: shell, timeout: 2s} # fails: earlier steps have checked each one && The calls so far: shell
