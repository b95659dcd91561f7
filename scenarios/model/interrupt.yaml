name: Interrupts an answer
tags: [v1]
steps:
  - queue:
      - text: Once upon a time
      - hold: forever
  - submit: Tell a story
  - waitFor: Once upon a time
  - press: [esc, esc]
  - waitForCancel: {hold: forever}
  - waitFor: interrupted
  - screenshot: interrupted
