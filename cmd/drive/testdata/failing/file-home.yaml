program: cat
project: {files: {notes.txt: milk}}
steps:
  - expectFile: {path: notes.txt, home: true, timeout: 100ms} # fails: there is no file notes.txt
