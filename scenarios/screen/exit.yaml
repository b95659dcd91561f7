name: Exits on Ctrl+C
steps:
  - press: ctrl+c
  - waitForExit: 0
