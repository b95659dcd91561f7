name: The todowrite tool
description: Running, succeeded and failed.
tools: [todowrite]
steps:
  - include:
      file: _three-states.yaml
      vars:
        tool: todowrite
        input:
          todos:
            - {content: Buy milk, status: completed, priority: high}
            - {content: Bake a cake, status: in_progress, priority: low}
        output: Todos updated
        failure: The list is locked
