program: cat
steps:
  - writeFile: notes.txt
  - expectFile: {path: notes.txt, exists: false, timeout: 100ms} # fails: is there, and should not be
