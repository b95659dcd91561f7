program: printf calm; sleep 1; printf ' Error'; exec cat
steps:
  - expectAbsent: {text: Error, for: 1m} # fails: "Error" && should not
