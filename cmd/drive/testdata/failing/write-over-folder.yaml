program: cat
project: {files: {src/a.txt: milk}}
steps:
  - writeFile: src # fails: src cannot be written
