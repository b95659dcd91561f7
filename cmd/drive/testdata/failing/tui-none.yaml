program: cat
steps:
  - closeTui
  - expectAbsent: Error # fails: no TUI is open
