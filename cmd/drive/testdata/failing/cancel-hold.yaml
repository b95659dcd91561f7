program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - submit: Go
  - reply: [hold: halfway]
  - waitForCancel: {hold: halfway, timeout: 100ms} # fails: no reply was interrupted
