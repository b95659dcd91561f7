name: The read tool
description: Running, succeeded and failed.
tools: [read]
steps:
  - include:
      file: _three-states.yaml
      vars:
        tool: read
        input: {path: notes.txt}
        output: Buy milk.
        failure: File not found
