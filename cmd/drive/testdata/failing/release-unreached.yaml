program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - queue: [hold: halfway]
  - release: {hold: halfway, timeout: 100ms} # fails: no reply stands at the hold "halfway"
