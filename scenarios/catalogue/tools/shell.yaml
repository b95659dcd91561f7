name: The shell tool
description: Running, succeeded and failed.
tools: [shell]
steps:
  - include:
      file: _three-states.yaml
      vars:
        tool: shell
        input: {command: make test}
        output: 12 tests passed
        failure: The shell cannot start
