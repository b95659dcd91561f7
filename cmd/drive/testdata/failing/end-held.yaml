program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - submit: Go
  - reply:
      - Half
      - hold: halfway # fails: still stands at this hold
