name: The write tool
description: Running, succeeded and failed.
tools: [write]
steps:
  - include:
      file: _three-states.yaml
      vars:
        tool: write
        input: {path: notes.txt, content: "Buy milk.\n"}
        output: Wrote notes.txt
        failure: The disk is full
