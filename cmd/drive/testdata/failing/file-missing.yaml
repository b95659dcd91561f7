program: cat
project: {files: {notes.txt: milk}}
steps:
  - expectFile: {path: note.txt, notContains: eggs, timeout: 100ms} # fails: there is no file note.txt && Did you mean "notes.txt"?
