tools: [shell]
steps:
  - queue: {toolCall: {name: shell, input: {command: make}}}
  - submit: Go
  - succeed: {call: shell, output: built}
  - fail: broken # fails: has already succeeded, and a call ends only once && take: shell
