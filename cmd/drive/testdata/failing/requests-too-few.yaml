program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - submit: Hello
  - reply: Hi
  - expectRequests: {count: {min: 2, max: 3}, timeout: 100ms} # fails: is 1, and should be 2 to 3
