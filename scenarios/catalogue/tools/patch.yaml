name: The patch tool
description: Running, succeeded and failed. OpenCode offers the real one only to GPT models.
opencode: {versions: [2]}
tools: [patch]
viewport: 100x40
project:
  files:
    list.txt: "apples\npears\n"
steps:
  - include:
      file: _three-states.yaml
      vars:
        tool: patch
        input:
          patchText: |
            *** Begin Patch
            *** Update File: list.txt
            @@
            -pears
            +plums
            *** Add File: notes.txt
            +Buy milk.
            *** End Patch
        output: Updated two files
        failure: The disk is full
  - expectFile: {path: list.txt, contains: pears}
