program: printf '\033[?1000hSave'; exec cat
steps:
  - waitFor: Save
  - click: {text: Safe, timeout: 100ms} # fails: The nearest text is "Save"
