program: cat
steps:
  - openTui: main # fails: already open
