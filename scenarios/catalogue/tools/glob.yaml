name: The glob tool
description: Running, succeeded and failed.
tools: [glob]
steps:
  - include:
      file: _three-states.yaml
      vars:
        tool: glob
        input: {pattern: "*.txt"}
        output: notes.txt
        failure: The folder cannot be read
