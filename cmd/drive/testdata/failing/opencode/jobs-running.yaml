opencode: {versions: [2]}
steps:
  - queue:
      - toolCall: {name: shell, input: {command: "true", background: true}}
      - toolCall: {name: shell, input: {command: sleep 100, background: true}}
  - serve: Fine.
  - submit: Go
  - waitForJobs: 1
  - waitForIdle
  - submit: "!echo no job"
  - waitForIdle
  - waitForJobs: {count: 2, timeout: 2s} # fails: 1 of 2 jobs in the background have ended
