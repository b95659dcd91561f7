steps:
  - queue: {toolCall: {name: read, input: {path: missing.txt}}}
  - serve: Sorry.
  - submit: Go
  - expectTool: read # fails: the call of read failed, and should have succeeded && missing.txt
