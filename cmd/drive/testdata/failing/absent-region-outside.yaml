program: printf 'Error'; exec cat
steps:
  - expectAbsent: {text: Error, region: {y: 30, width: 10, height: 1}} # fails: the region lies outside the screen, which is 100x30
