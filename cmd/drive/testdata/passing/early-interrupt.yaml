description: The model may hear of a turn before the TUI does, and Esc must still interrupt it.
steps:
  - repeat:
      times: 6
      steps:
        - queue: [{pause: 10m}, Too late.]
        - submit: Round ${{ index }}
        - expectRequest
        - press: [esc, esc]
        - waitForIdle
