program: printf 'Loading'; exec cat
steps:
  - waitFor: Loading
  - waitForGone: {text: Laoding, timeout: 100ms} # fails: has never been on the screen
