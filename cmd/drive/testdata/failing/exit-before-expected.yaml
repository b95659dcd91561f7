program: read line; exit 0
steps:
  - press: enter
  - waitFor: never # fails: the program ended, with exit code 0
  - waitForExit
