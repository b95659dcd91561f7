permissions: {shell: ask}
steps:
  - attach:
      - name: lookup
        inputSchema: {type: object, properties: {query: {type: string}}}
        result: forty-two
  - queue: {toolCall: {name: lookup, input: {query: meaning}}}
  - queue: {toolCall: {name: shell, input: {command: echo hi}}}
  - submit: Go
  - expectTool: {call: lookup, status: succeeded, contains: forty-two}
  - click: Reject
  - waitForGone: {role: dialog, text: Permission required}
