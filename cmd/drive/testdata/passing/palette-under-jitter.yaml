description: >-
  The palette's groups follow the order of the answers that a starting TUI gets. With this much jitter, the one that
  would put "Prompt" first is due last for about one TUI in five.
opencode: {versions: [2]}
steps:
  - network: {latency: 60ms, jitter: 60ms}
  - repeat:
      times: 5
      steps:
        - closeTui
        - openTui
        - waitForIdle
        - press: ctrl+p
        - waitFor: Switch session
        - expectAbsent: Queue prompt
