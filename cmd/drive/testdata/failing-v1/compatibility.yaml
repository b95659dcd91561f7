opencode:
  compatibility: required # fails: requires OpenCode's semantic socket && OpenCode 1.
steps:
  - waitForIdle
