opencode: {versions: [2]}
steps:
  - holdCommand: make
  - release: {hold: make, timeout: 1s} # fails: no command was typed after "holdCommand: make"
