program: printf 'Loading'; exec cat
steps:
  - waitFor: Loading
  - waitForGone: {text: Loading, timeout: 100ms} # fails: is still on the screen
