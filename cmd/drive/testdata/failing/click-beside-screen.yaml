program: printf '\033[?1000hSave'; exec cat
steps:
  - click: {x: 100, y: 0} # fails: outside the screen
