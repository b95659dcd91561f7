program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - submit: Go
  - reply: [hold: early, Finished]
  - waitFor: {text: Finished, timeout: 100ms} # fails: add "release: early"
