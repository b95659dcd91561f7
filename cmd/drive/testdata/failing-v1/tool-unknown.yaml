permissions: {shell: deny}
steps:
  - queue:
      - toolCall: {name: shell, input: {command: ls}}
      - toolCall: {id: run, name: execute, input: {code: return 1}}
  - queue: Done.
  - submit: Go
  - expectTool: {call: shell, status: failed}
  - expectTool: run # fails: the call of execute failed && unavailable tool 'execute'
