opencode: {versions: [2]}
steps:
  - queue: {toolCall: {name: shell, input: {command: touch ran}, afterJobs: 1}}
  - submit: Go
  - expectFile: ran
  - waitForIdle: {timeout: 2s} # fails: jobs-hold-result.yaml:3:5 is held by "afterJobs: 1", since 0 of its session's jobs
