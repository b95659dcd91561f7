program: cat
project: {files: {notes.txt: "eggs\nsour milk\n"}}
steps:
  - expectFile: {path: notes.txt, notContains: milk, timeout: 100ms} # fails: contains "milk", and should not && "sour milk"
