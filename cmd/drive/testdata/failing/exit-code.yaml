program: exit 3
steps:
  - waitForExit # fails: exit code 3, not 0
