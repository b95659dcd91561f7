program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - submit: Hello
  - reply: Hi
  - expectRequests: {count: 0, when: {regex: ^ello}}
  - expectRequests: {count: 0, when: {subagent: true}}
  - expectRequests: {count: 0, when: {compaction: true}}
  - expectRequest: {when: Goodbye, timeout: 100ms} # fails: no request that fits && 1. "Hello"
