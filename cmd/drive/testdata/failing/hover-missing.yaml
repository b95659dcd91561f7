program: printf '\033[?1003hSave'; exec cat
steps:
  - hover: {text: Quit, timeout: 100ms} # fails: "Quit" is not on the screen
