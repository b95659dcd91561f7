steps:
  - queue: {toolCall: {name: question, input: {question: Which}}}
  - queue: Done.
  - submit: Ask
  - waitFor: Done.
  - type: Unsent
  - waitFor: {text: Unsent, in: prompt}
  - click: {text: Red, timeout: 100ms} # fails: The tool call at line 2 did nothing && questions: Missing key && The text in the prompt box has not been sent
