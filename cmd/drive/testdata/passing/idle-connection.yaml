description: >-
  OpenCode's server closes a connection after 6 idle seconds, and its TUI loses what it sends at that moment.
  The latency makes the moment long enough to hit.
timeout: 20s
permissions: {read: ask}
project:
  files: {a.txt: apples}
steps:
  - queue: {toolCall: {name: read, input: {path: a.txt}}}
  - submit: Read it
  - waitFor: Permission required
  - waitForIdle
  - network: {latency: 2s}
  - sleep: 4500ms
  - press: enter
  - expectRequests: {count: {min: 2}}
  - network: {latency: 0s}
  - reply: Done.
