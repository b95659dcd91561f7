program: cat
project: {files: {notes.txt: "milk\n"}}
steps:
  - expectFile: {path: notes.txt, content: milk, timeout: 100ms} # fails: It has:   "milk\n" && Expected: "milk"
