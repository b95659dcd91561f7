name: A setting of the wrong type
config: {snapshots: sometimes} # fails: OpenCode could not load && snapshots
steps:
  - waitForIdle
