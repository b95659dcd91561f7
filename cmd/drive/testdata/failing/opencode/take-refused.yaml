tools: [execute]
steps:
  - queue:
      - toolCall: {name: execute, input: {script: return 1}}
      - toolCall: {name: patch, input: {patchText: Unread}}
  - queue: Done.
  - submit: Go
  - waitFor: Done.
  - take: {call: execute, timeout: 100ms} # fails: The tool call at line 5 did nothing && tools: [{name: patch
