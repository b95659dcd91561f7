permissions: {shell: ask}
steps:
  - queue: {toolCall: {name: shell, input: {command: echo hi}}}
  - submit: Go
  - waitFor: {role: dialog, text: Permission required}
  - waitForGone: {role: dialog, text: Permision required, timeout: 100ms} # fails: has never been on the screen
