description: The server goes on with its turn when the TUI has ended.
steps:
  - queue: {toolCall: {name: shell, input: {command: "sleep 1; touch late.txt"}}}
  - queue: Done.
  - submit: Go
  - waitFor: touch late.txt
  - press: ctrl+c
  - waitForExit
  - expectFile: {path: late.txt, exists: false, timeout: 4s} # fails: waited
