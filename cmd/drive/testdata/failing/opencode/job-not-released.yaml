opencode: {versions: [2]}
steps:
  - queue: {toolCall: {name: shell, input: {command: touch ran, background: true}, holdJob: build}}
  - queue: Started.
  - submit: Go
  - expectFile: ran
  - waitForJobs: {timeout: 2s} # fails: job-not-released.yaml:3:5 is held by "holdJob: build". To let it end, add "release: build"
