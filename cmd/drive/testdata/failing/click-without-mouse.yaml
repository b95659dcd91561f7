program: printf 'Save'; exec cat
steps:
  - click: Save # fails: mouse
