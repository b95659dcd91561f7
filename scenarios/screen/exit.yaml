name: Exits on Ctrl+C
tags: [v1]
steps:
  - press: ctrl+c
  - waitForExit: 0
