description: After the TUI has ended, waitForIdle waits for the server's turn, and the scenario's end does not.
steps:
  - queue: {toolCall: {name: shell, input: {command: sleep 2}}}
  - queue: Done.
  - submit: Go
  - waitFor: sleep 2
  - press: ctrl+c
  - waitForExit
  - waitForIdle
  - expectRequests: {count: 2, timeout: 1ms}
  - openTui
  - submit: "!sleep 600"
  - waitFor: sleep 600
  - press: ctrl+c
  - waitForExit
