program: while read -r line; do stty size; done
steps:
  - resize: {viewport: {cols: 40, rows: 10}}
  - press: enter
  - waitFor: 10 40
