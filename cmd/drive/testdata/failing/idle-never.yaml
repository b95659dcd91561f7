program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - submit: Go
  - reply: [Wait, pause: 10ms, hold: here]
  - waitForIdle: {timeout: 2s} # fails: waited 2s && A reply stands at the hold "here"
