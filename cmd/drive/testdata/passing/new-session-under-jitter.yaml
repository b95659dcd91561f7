description: >-
  The TUI asks about a new session without waiting for the request that creates it. With this much jitter, a question
  is sent on its way later but due sooner about every other time, and an answer to it would close the session.
opencode: {versions: [2]}
steps:
  - network: {latency: 150ms, jitter: 150ms}
  - repeat:
      times: 3
      steps:
        - submit: Slow
        - reply: Slow but sure.
        - waitFor: Slow but sure.
        - waitForIdle
        - press: ctrl+x
        - press: n
        - waitForGone: Slow but sure.
