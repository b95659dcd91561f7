program: cat
steps:
  - expectAbsent: {text: Error, timeout: 100ms} # fails: the screen is empty
