tools: [shell]
steps:
  - queue: {toolCall: {name: shell, input: {command: make}}}
  - submit: Go
  - take
  - waitForCancel: {timeout: 100ms} # fails: has not interrupted the call of shell
