steps:
  - queue: {toolCall: {name: shell, input: {command: sleep 600}}}
  - submit: Rest
  - waitFor: sleep 600
  - waitForIdle: {timeout: 5s} # fails: OpenCode has not finished its turn
