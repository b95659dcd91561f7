program: exit 0
steps:
  - waitForExit
  - press: enter # fails: takes no more input
