description: In a dialog that opens while the TUI is still fetching its new session, Ctrl+C would end the TUI.
permissions: {shell: ask}
steps:
  - queue: {toolCall: {name: shell, input: {command: ls}}}
  - submit: List the files
  - waitFor: Allow once
  - press: ctrl+c
  - waitForGone: Allow once
  - expectTool: {call: shell, status: failed}
