program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - submit: Hello
  - expectRequest: Hello
  - expectRequest: {contains: Hello, timeout: 100ms} # fails: an earlier step has checked it && 1. "Hello"
