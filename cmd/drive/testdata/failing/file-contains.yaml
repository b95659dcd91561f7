program: cat
project: {files: {notes.txt: milk}}
steps:
  - expectFile: {path: notes.txt, contains: [milk, eggs], timeout: 100ms} # fails: does not contain "eggs"
