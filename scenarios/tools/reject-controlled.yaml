name: Never hands over a rejected call
permissions: {"*": ask}
tools: [shell, webfetch]
steps:
  - queue:
      - toolCall: {name: shell, input: {command: rm -rf build}}
  - submit: Clean up
  - click: Reject
  - expectTool: {call: shell, status: failed}
  - waitForIdle
  - queue:
      - toolCall: {name: webfetch, input: {url: "https://example.com", format: text}}
  - submit: Fetch it
  - click: Reject
  - expectTool: {call: webfetch, status: failed}
  - expectRequests: 2
  - report
