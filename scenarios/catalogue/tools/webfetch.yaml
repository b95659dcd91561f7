name: The webfetch tool
description: Running, succeeded and failed.
tools: [webfetch]
steps:
  - include:
      file: _three-states.yaml
      vars:
        tool: webfetch
        input: {url: "https://example.com/docs"}
        output: The docs say hello.
        failure: The host does not answer
