program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - expectRequest: {notContains: secret, timeout: 100ms} # fails: no request at all
