program: cat
steps:
  - waitForExit: {code: 1, timeout: 100ms} # fails: is still running
