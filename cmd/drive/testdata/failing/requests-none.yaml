program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - expectRequests: {notContains: secret, timeout: 100ms} # fails: is 0, and should be at least 1
