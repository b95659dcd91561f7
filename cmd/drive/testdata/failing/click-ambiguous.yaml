program: printf '\033[?1000hSave all\nSave one'; exec cat
steps:
  - waitFor: Save one
  - click: Save # fails: on the screen 2 times && 1. at x: 0, y: 0, in "Save all" && 2. at x: 0, y: 1, in "Save one"
