tools: [shell, webfetch]
steps:
  - queue:
      - toolCall: {name: webfetch, input: {url: "https://example.com"}} # fails: this call of webfetch never got its result && "take: webfetch"
      - toolCall: {name: shell, input: {command: make}}
  - submit: Go
  - take: shell # fails: this call of shell never got its result && make
