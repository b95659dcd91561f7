opencode: {versions: [2]}
steps:
  - holdCommand: make
  - submit: "!touch ran"
  - expectFile: ran
  - waitForIdle: {timeout: 2s} # fails: command-not-released.yaml:3:5 keeps the next typed command from ending until "release: make"
