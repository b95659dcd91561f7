program: cat
steps:
  - pipeline:
      items: [missing.txt]
      steps:
        - expectFile: {path: "${{ item }}", timeout: 50ms} # fails: there is no file missing.txt && in item 0 of the pipeline
