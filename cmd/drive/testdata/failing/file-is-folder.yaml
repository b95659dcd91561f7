program: cat
project: {files: {src/a.txt: milk}}
steps:
  - expectFile: {path: src, notContains: milk} # fails: src cannot be read
