program: printf '\033[?1000hSave'; exec cat
steps:
  - click: {text: Save, x: 4} # fails: only 4 wide and 1 high
