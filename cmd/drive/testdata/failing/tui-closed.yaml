program: cat
steps:
  - openTui: second
  - closeTui
  - useTui: second # fails: no TUI called "second" is open
