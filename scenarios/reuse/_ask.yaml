description: One question and its answer.
steps:
  - submit: ${{ question }}
  - reply: ${{ answer }}
  - waitFor: ${{ answer }}
  - waitForIdle
