name: Cancels running calls
tags: [v1]
tools: [shell, webfetch]
steps:
  - queue:
      - toolCall: {name: shell, input: {command: sleep 1000}}
      - toolCall: {name: webfetch, input: {url: "https://example.com", format: text}}
  - submit: Wait for ever
  - take: webfetch
  - take: shell
  - waitFor: sleep 1000
  - press: [esc, esc]
  - waitForCancel
  - waitForCancel: webfetch
  - waitFor: interrupted
  - report
