program: printf 'tick tick tick'; exec cat
steps:
  - waitFor: {text: tick, count: 3}
  - waitFor: {text: tick, count: 2, timeout: 100ms} # fails: 3 times, not 2 times
