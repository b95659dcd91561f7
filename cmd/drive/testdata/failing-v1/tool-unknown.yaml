permissions: {shell: deny}
tools: [{name: todowrite, result: Noted}]
steps:
  - queue:
      - toolCall: {name: todowrite, input: {todos: [{content: Buy milk, status: pending, priority: low}]}}
      - toolCall: {name: shell, input: {command: ls}}
      - toolCall: {id: run, name: execute, input: {code: return 1}}
  - queue: Done.
  - submit: Go
  - waitFor: "[ ] Buy milk"
  - expectTool: {call: shell, status: failed}
  - expectTool: run # fails: the call of execute failed && unavailable tool 'execute'
