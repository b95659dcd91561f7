tools: [shell]
steps:
  - queue:
      - toolCall: {name: shell, input: {command: make}}
      - toolCall: {name: shell, input: {command: make all}}
  - submit: Go
  - take: {input: {command: make all}}
  - take: {call: shell, input: {command: mak}, timeout: 100ms} # fails: no new call "shell" with the input {"command":"mak"} && A call of shell is waiting for "succeed" or "fail"
