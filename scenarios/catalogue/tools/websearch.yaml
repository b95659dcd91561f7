name: The websearch tool
description: Running, succeeded and failed.
opencode: {versions: [2]}
tools: [websearch]
steps:
  - include:
      file: _three-states.yaml
      vars:
        tool: websearch
        input: {query: terminal testing}
        output: https://example.com/docs
        failure: The quota is used up
