program: printf 'tick'; exec cat
steps:
  - waitFor: {text: tick, nth: 1}
  - waitFor: {text: tick, nth: 2, timeout: 100ms} # fails: once, not 2 times
