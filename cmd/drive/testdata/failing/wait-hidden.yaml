program: printf 'shown \033[8mconcealed'; exec cat
steps:
  - waitFor: shown
  - waitFor: {text: concealed, timeout: 100ms} # fails: is not on the screen
