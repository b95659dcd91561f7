program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - submit: Hello
  - expectRequest: {system: Hello} # fails: the system prompt of request 1 does not contain "Hello"
