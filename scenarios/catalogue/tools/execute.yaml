name: The execute tool
description: Running, succeeded and failed.
opencode: {versions: [2]}
tools: [execute]
steps:
  - include:
      file: _three-states.yaml
      vars:
        tool: execute
        input: {code: return 6 * 7}
        output: forty-two
        failure: No answer
  - expectRequest: {tools: [execute], notContains: drive--}
  - report
