name: The grep tool
description: Running, succeeded and failed.
tools: [grep]
steps:
  - include:
      file: _three-states.yaml
      vars:
        tool: grep
        input: {pattern: milk}
        output: "notes.txt:1: Buy milk."
        failure: The pattern is too complex
