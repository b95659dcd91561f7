name: The skill tool
description: Running, succeeded and failed.
tools: [skill]
steps:
  - include:
      file: _three-states.yaml
      vars:
        tool: skill
        input: {id: release}
        output: Tag, then push.
        failure: There is no such skill
