project: {files: {a.txt: hi}}
steps:
  - queue:
      - toolCall: {name: read, input: {path: meant.txt}}
      - toolCall: {name: edit, input: {file: a.txt}} # fails: this tool call did nothing && oldString: Missing key && expectTool: {call: edit, status: failed}
      - toolCall: {name: edit, input: {path: a.txt, oldString: ho, newString: hu}} # fails: Could not find oldString
      - toolCall: {name: run} # fails: No tool named
      - toolCall: {name: read, input: {path: b.txt}} # fails: File not found
  - queue: Done.
  - submit: Go
  - waitFor: Done.
  - expectTool: {call: read, status: failed}
