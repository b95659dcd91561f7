name: Edits a file in vi
tags: [program]
program: vi -u NONE -n note.txt
viewport: 40x8
steps:
  - waitFor: note.txt
  - type: iDear diary
  - press: esc
  - waitFor: Dear diary
  - screenshot: {name: typed, colors: false}
  - submit: ":wq"
  - waitForExit: 0
  - expectFile: {path: note.txt, content: "Dear diary\n"}
