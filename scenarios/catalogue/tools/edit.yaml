name: The edit tool
description: Running, succeeded and failed.
project:
  files:
    notes.txt: "Buy milk.\n"
tools: [edit]
steps:
  - include:
      file: _three-states.yaml
      vars:
        tool: edit
        input: {path: notes.txt, oldString: milk, newString: bread}
        output: Edited notes.txt
        failure: The file has changed
