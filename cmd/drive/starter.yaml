name: Answers a question about a file

# The folder that OpenCode works in.
project:
  files:
    notes.txt: Buy milk.

# "drive steps" lists every step, and "drive steps waitFor" explains one.
steps:
  # What the model will answer when it is asked. First it has OpenCode read the file.
  - queue:
      toolCall: {name: read, input: {path: notes.txt}}
  # After each tool call, it is asked again.
  - queue: Your notes say to buy milk.
  # What the user types.
  - submit: What is in my notes?
  # What must then show.
  - waitFor: Your notes say to buy milk.
  # What the tool must have found.
  - expectTool: {call: read, contains: Buy milk.}
  # The whole screen, compared with its golden.
  - screenshot: answer
