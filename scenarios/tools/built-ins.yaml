name: Controls the built-in tools
description: Each asks for permission as the real one does, and none really runs.
permissions: {write: ask, websearch: ask}
tools:
  - write
  - websearch
  - {name: webfetch, result: The docs say hello.}
steps:
  - queue:
      - toolCall: {name: websearch, input: {query: drive docs}}
  - queue:
      - toolCall: {name: webfetch, input: {url: "https://example.com/docs"}}
  - queue:
      - toolCall: {name: write, input: {path: notes.txt, content: "The docs say hello.\n"}}
  - queue: Noted.
  - submit: Look it up and take notes
  - click: Allow once
  - take: websearch
  - progress: {metadata: {provider: exa}}
  - succeed: https://example.com/docs
  - waitFor: notes.txt
  - screenshot: asking
  - click: {role: option, label: Allow once}
  - succeed: {call: write, output: Saved.}
  - waitFor: Noted.
  - expectFile: {path: notes.txt, exists: false}
  - report
