tools:
  - {name: shell, result: built}
steps:
  - queue: {toolCall: {name: shell, input: {command: make}}}
  - serve: Done.
  - submit: Go
  - expectTool: {status: succeeded, contains: [built, linked]} # fails: does not contain "linked"
